-- An app with an admin. A line `-- fixed: NAME` or `-- asked: NAME` says what the audit should offer for the next object.
create table user_roles (user_id uuid primary key references auth.users, role text not null check (role in ('member', 'admin')));
alter table user_roles enable row level security;
create policy own on user_roles for select using (user_id = auth.uid());
create function is_admin() returns boolean language sql stable security definer set search_path = ''
as $$ select exists (select from public.user_roles where user_id = auth.uid() and role = 'admin') $$;

-- fixed: Odd "notes"; --
create table "Odd ""notes""; --" (id bigserial primary key, "userId" uuid not null references auth.users, body text);

-- fixed: orders
create table orders (id bigserial primary key, user_id uuid not null references auth.users, shipping_address text);
alter table orders enable row level security;
create policy own on orders for select using (user_id = auth.uid());
create policy "it's open" on orders using (true);
create policy second on orders for select to authenticated using (auth.role() = 'authenticated');
create policy third on orders for select using (user_id = auth.uid() or shipping_address is not null);

-- fixed: order_items
create table order_items (id bigserial primary key, order_id bigint not null references orders, label text);
alter table order_items enable row level security;
create policy open on order_items to authenticated using (true);

-- fixed: products
create table products (id bigserial primary key, title text, price numeric);
alter table products enable row level security;
create policy open on products using (true);

-- fixed: posts
create table posts (id bigserial primary key, user_id uuid not null references auth.users, title text, is_public boolean not null default false);
alter table posts enable row level security;
create policy see on posts for select using (true);

-- asked: enquiries
create table enquiries (id bigserial primary key, email text, message text);

-- fixed: profiles
create table profiles (id uuid primary key references auth.users, name text, "wallet balance" int not null default 0, tier text not null default 'free');
alter table profiles enable row level security;
create policy own on profiles using (id = auth.uid() or is_admin());

-- fixed: riders
create table riders (id uuid primary key references auth.users, nickname text, credits int not null default 0);
alter table riders enable row level security;
create policy own on riders using (id = auth.uid());

-- fixed: cards
create table cards (id bigserial primary key, user_id uuid not null references auth.users, body text);
alter table cards enable row level security;
create policy see on cards for select using (user_id = auth.uid());
create policy give on cards for update using (user_id = auth.uid()) with check (true);

-- fixed: all_cards
create view all_cards as select * from cards;

-- fixed: cards_of
create function cards_of(person uuid) returns setof text language sql stable security definer set search_path = ''
as $$ select body from public.cards where user_id = person $$;

-- asked: add_credits
create function add_credits(user_id uuid, amount int) returns void language sql security definer set search_path = ''
as $$ update public.riders set credits = credits + amount where id = user_id $$;

-- fixed: payslips
create table payslips (id bigserial primary key, user_id uuid not null references auth.users, salary numeric);
alter table payslips enable row level security;
create policy see on payslips for select using (user_id = auth.uid() or auth.jwt() -> 'user_metadata' ->> 'desk' = 'payroll');

-- fixed: buckets.contracts
-- fixed: buckets.scans
insert into storage.buckets (id, name, public) values ('contracts', 'contracts', true), ('scans', 'scans', false);
create policy upload on storage.objects for insert with check (bucket_id = 'scans' and (storage.foldername(name))[1] = auth.uid()::text);
create policy peek on storage.objects using (bucket_id = 'scans');

-- fixed: team_tasks
create table teams (id uuid primary key default gen_random_uuid(), name text);
create table team_members (team_id uuid references teams, user_id uuid references auth.users, primary key (team_id, user_id));
create table team_tasks (id bigserial primary key, team_id uuid not null references teams, created_by uuid not null references auth.users, body text);
alter table teams enable row level security;
alter table team_members enable row level security;
alter table team_tasks enable row level security;
create policy own on team_members for select using (user_id = auth.uid());
create policy own on teams for select using (id in (select team_id from team_members));
create policy open on team_tasks to authenticated using (true);
