-- Own values in other domains.
-- finding: flyers own-value miles_available
create table flyers (id uuid primary key references auth.users, nickname text, seat_preference text, miles_available int not null default 0);
create policy mine on flyers for all using (id = auth.uid());
-- finding: laundry_cards own-value washes_left
create table laundry_cards (id uuid primary key default gen_random_uuid(), holder uuid not null references auth.users, label text, washes_left int not null default 0);
create policy see on laundry_cards for select using (holder = auth.uid());
create policy edit on laundry_cards for update using (holder = auth.uid());
create function start_wash(card uuid) returns void language plpgsql security definer set search_path = public as $$
begin
  update laundry_cards set washes_left = washes_left - 1 where id = card and holder = auth.uid() and washes_left > 0;
  if not found then raise exception 'Top up first'; end if;
end $$;
-- finding: cuentas own-value saldo
create table cuentas (id uuid primary key references auth.users, apodo text, saldo numeric not null default 0);
create policy ver on cuentas for select using (id = auth.uid());
create policy editar on cuentas for update using (id = auth.uid());
create function abonar(quien uuid, importe numeric) returns void language sql security definer set search_path = public as $$
  update cuentas set saldo = saldo + importe where id = quien $$;
revoke execute on function abonar from public, anon, authenticated;
-- finding: stall_rentals own-value state
create table stall_rentals (id uuid primary key default gen_random_uuid(), trader uuid not null references auth.users, day date, state text not null default 'awaiting_payment' check (state in ('awaiting_payment', 'paid', 'refunded')));
create policy mine on stall_rentals for all using (trader = auth.uid());
-- finding: listeners own-value edition
create type edition as enum ('free', 'plus', 'pro');
create table listeners (id uuid primary key references auth.users, theme text, edition edition not null default 'free');
create policy mine on listeners for all using (id = auth.uid());
-- finding: readers own-value stripe_customer_id
create table readers (id uuid primary key references auth.users, font text, stripe_customer_id text, access_until timestamptz);
create policy see on readers for select using (id = auth.uid());
create policy edit on readers for update using (id = auth.uid());
-- Sound: a column grant, a trigger that pins the value, and people's private records of their own numbers.
create table skaters (id uuid primary key references auth.users, nickname text, credits int not null default 0);
create policy see on skaters for select using (id = auth.uid());
create policy edit on skaters for update using (id = auth.uid());
revoke update on skaters from authenticated, anon;
grant update (nickname) on skaters to authenticated;
create table anglers (id uuid primary key references auth.users, nickname text, plan text not null default 'free');
create policy see on anglers for select using (id = auth.uid());
create policy edit on anglers for update using (id = auth.uid());
create function pin_plan() returns trigger language plpgsql as $$ begin new.plan := old.plan; return new; end $$;
create trigger pin before update on anglers for each row execute function pin_plan();
create table golf_rounds (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, course text, score int, played_on date);
create policy mine on golf_rounds for all using (user_id = auth.uid());
create table household_bills (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, payee text, amount numeric, due_on date, is_paid boolean not null default false);
create policy mine on household_bills for all using (user_id = auth.uid());
create table piggy_banks (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, name text not null, bank_name text, balance numeric not null default 0);
create policy mine on piggy_banks for all using (user_id = auth.uid());
create table study_modules (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, title text not null, credits int not null, plan text);
create policy mine on study_modules for all using (user_id = auth.uid());
