-- A user sets their own balance, tier, score or payment status.
-- finding: climbers own-value day_passes_left membership
create table climbers (id uuid primary key references auth.users, name text, day_passes_left int not null default 0, membership text not null default 'basic');
create policy see on climbers for select using (id = auth.uid());
create policy edit on climbers for update using (id = auth.uid());

-- Only the values say that this is a tier.
-- finding: readers own-value shelf
create table readers (user_id uuid primary key references auth.users, shelf text not null default 'free' check (shelf in ('free', 'gilded')));
create policy own on readers using (user_id = auth.uid());

-- Only the function says that this is a balance.
-- finding: washers own-value suds
create table washers (user_id uuid primary key references auth.users, suds int not null default 5);
create policy own on washers using (user_id = auth.uid());
create function start_wash() returns void language sql security definer set search_path = ''
as $$ update public.washers set suds = suds - 1 where user_id = auth.uid() and suds > 0 $$;

-- finding: pitch_hires own-value state
create type hire_state as enum ('awaiting_payment', 'paid', 'cancelled');
create table pitch_hires (id bigint generated always as identity primary key, hirer uuid not null references auth.users, state hire_state not null default 'awaiting_payment');
create policy see on pitch_hires for select using (hirer = auth.uid());
create policy book on pitch_hires for insert with check (hirer = auth.uid());

-- finding: quiz_attempts own-value score
create table quizzes (id int primary key, title text);
create table quiz_attempts (id uuid primary key default gen_random_uuid(), user_id uuid not null references climbers, quiz_id int not null references quizzes, score int not null check (score between 0 and 100));
create policy add on quiz_attempts for insert with check (user_id = auth.uid());

-- finding: credit_grants own-value amount
create table credit_grants (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, amount numeric not null);
create policy add on credit_grants for insert with check (user_id = auth.uid());

-- finding: studios own-value plan
create table studios (id uuid primary key default gen_random_uuid(), name text not null, plan text not null default 'starter');
create table studio_members (studio_id uuid references studios, user_id uuid references auth.users, role text not null check (role in ('member', 'owner')), primary key (studio_id, user_id));
create policy see on studio_members for select using (user_id = auth.uid());
create policy see on studios for select using (id in (select studio_id from studio_members));
create policy edit on studios for update using (id in (select studio_id from studio_members where role = 'owner'));

-- A guest with no account marks their own purchase as paid.
-- finding: raffle_entries own-value payment_status
create table raffle_entries (id bigserial primary key, email text not null, payment_status text not null default 'pending');
create policy enter on raffle_entries for insert with check (true);

-- finding: bar_tabs own-value status
create table bar_tabs (id bigserial primary key, user_id uuid not null references auth.users, status text not null default 'unpaid');
create policy own on bar_tabs using (user_id = auth.uid());

-- finding: top_up own-value balance
-- finding: spend own-value balance
create table purses (user_id uuid primary key references auth.users, balance numeric not null default 0);
create policy see on purses for select using (user_id = auth.uid());
create function top_up(amount numeric) returns void language sql security definer set search_path = ''
as $$ update public.purses set balance = balance + amount where user_id = auth.uid() $$;
create function spend(cost numeric) returns void language sql security definer set search_path = ''
as $$ update public.purses set balance = balance - cost where user_id = auth.uid() and balance >= cost $$;

-- Sound: the cost must be positive, a grant or a trigger keeps the column, or the policy fixes its value.
create function pay(cost numeric) returns void language sql security definer set search_path = ''
as $$ update public.purses set balance = balance - cost where user_id = auth.uid() and cost > 0 and balance >= cost $$;
create table swimmers (id uuid primary key references auth.users, name text, credits int not null default 0);
create policy own on swimmers using (id = auth.uid());
revoke insert, update on swimmers from anon, authenticated;
grant insert (id, name), update (name) on swimmers to authenticated;
create table rowers (id uuid primary key references auth.users, name text, is_premium boolean not null default false);
create policy own on rowers using (id = auth.uid());
create function keep_premium() returns trigger language plpgsql set search_path = ''
as $$ begin new.is_premium = coalesce(old.is_premium, false); return new; end $$;
create trigger keep before insert or update on rowers for each row execute function keep_premium();
create table court_hires (id bigserial primary key, user_id uuid not null references auth.users, state hire_state not null default 'awaiting_payment');
create policy see on court_hires for select using (user_id = auth.uid());
create policy book on court_hires for insert with check (user_id = auth.uid() and state = 'awaiting_payment');
create policy cancel on court_hires for update using (user_id = auth.uid()) with check (user_id = auth.uid() and state = 'cancelled');

-- Sound: these numbers and states are the user's own to enter.
create table bank_accounts (id bigserial primary key, user_id uuid not null references auth.users, name text not null, balance numeric not null default 0);
create table bills (id bigserial primary key, user_id uuid not null references auth.users, amount numeric, is_paid boolean not null default false);
create table invoices (id bigserial primary key, user_id uuid not null references auth.users, client_name text, status text not null default 'draft' check (status in ('draft', 'paid')));
create table quiz_reviews (id bigserial primary key, user_id uuid not null references auth.users, quiz_id int not null references quizzes, score int check (score between 1 and 5));
create table chores (id bigserial primary key, user_id uuid not null references auth.users, points int, status text default 'open' check (status in ('open', 'completed')));
create table runners (user_id uuid primary key references auth.users, fitness_level text default 'beginner', weekly_goal int default 0, is_subscribed_to_newsletter boolean default false);
create table prompts (id bigserial primary key, user_id uuid not null references auth.users, role text not null default 'user', tokens int);
do $$ declare name text; begin
  foreach name in array array['bank_accounts', 'bills', 'invoices', 'quiz_reviews', 'chores', 'runners', 'prompts'] loop
    execute format('create policy own on %I using (user_id = auth.uid())', name);
  end loop;
end $$;
