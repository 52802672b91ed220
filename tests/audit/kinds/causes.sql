-- One cause is one finding.
-- finding: welcome sign-up
create table user_roles (user_id uuid references auth.users, role text not null check (role in ('viewer', 'clerk')), primary key (user_id, role));
create policy own on user_roles for select using (user_id = auth.uid());
create function has_role(wanted text) returns boolean language sql stable security definer set search_path = ''
as $$ select exists (select from public.user_roles where user_id = auth.uid() and role = wanted) $$;
create function welcome() returns trigger language plpgsql security definer set search_path = ''
as $$ begin insert into public.user_roles values (new.id, 'clerk'); return new; end $$;
create trigger greet after insert on auth.users for each row execute function welcome();
create table patients (id bigserial primary key, full_name text, phone text);
create table rotas (id bigserial primary key, shift text);
create table fees (id bigserial primary key, patient_id bigint references patients, payment_status text not null default 'due');
create policy clerks on patients using (has_role('clerk'));
create policy clerks on rotas using (has_role('clerk'));
create policy clerks on fees using (has_role('clerk'));
create function discharge(patient bigint) returns void language plpgsql security definer set search_path = '' as $$
begin
  if not public.has_role('clerk') then raise exception 'clerks only'; end if;
  update public.patients set phone = null where id = patient;
end $$;

-- finding: enrol sign-up tier
create table players (id uuid primary key references auth.users, nickname text, tier text not null default 'free');
create function enrol() returns trigger language plpgsql security definer set search_path = '' as $$
begin
  insert into public.players values (new.id, new.raw_user_meta_data ->> 'nick', coalesce(new.raw_user_meta_data ->> 'package', 'free'));
  return new;
end $$;
create trigger enrol after insert on auth.users for each row execute function enrol();

-- finding: may_see helper
create function may_see(person uuid) returns boolean language sql stable set search_path = '' as $$ select person = person $$;
create table diaries (id bigserial primary key, user_id uuid not null references auth.users, body text);
create table payslips (id bigserial primary key, user_id uuid not null references auth.users, net numeric);
create policy own on diaries using (user_id = auth.uid() or may_see(user_id));
create policy own on payslips for select using (may_see(user_id));

-- The table's balance, its view and its function all come down to the one policy.
-- finding: wallets access
create table wallets (user_id uuid primary key references auth.users, balance int not null default 0, memo text);
create policy own on wallets for select using (user_id = auth.uid());
create policy "service" on wallets using (true);
create view my_wallet with (security_invoker) as select * from wallets;
create function empty_wallet(person uuid) returns void language sql set search_path = ''
as $$ update public.wallets set balance = 0 where user_id = person $$;

-- finding: buckets.scans access
insert into storage.buckets (id, name) values ('scans', 'scans'), ('x-rays', 'x-rays');
create policy "tidy up" on storage.objects for delete to authenticated using (true);
