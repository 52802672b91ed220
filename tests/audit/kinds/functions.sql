-- A function with its owner's rights writes for anyone.
create table hives (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, serial_no text not null unique, total_grams int not null default 0, mood text not null default 'calm', views int not null default 0, updated_at timestamptz);
create table weighings (id bigint generated always as identity primary key, hive_id uuid not null references hives, grams int not null check (grams > 0));
create table hive_totals (hive_id uuid primary key references hives, grams bigint);
create table jar_orders (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, provider_ref text not null default gen_random_uuid()::text, cancel_token text not null, status text not null default 'pending', expires_at timestamptz not null);
create table alerts (id bigserial primary key, user_id uuid not null references auth.users, body text);
create policy own on hives for select using (user_id = auth.uid());
create policy own on weighings for select using (hive_id in (select id from hives));

-- finding: log_many function-write
create function log_many(payload jsonb) returns void language plpgsql security definer set search_path = '' as $$
declare item jsonb;
begin
  for item in select * from jsonb_array_elements(payload -> 'items') loop
    insert into public.weighings (hive_id, grams) values ((item ->> 'box')::uuid, (item ->> 'weight')::int);
  end loop;
end $$;

-- finding: log_records function-write
create function log_records(rows json) returns void language sql security definer set search_path = ''
as $$ insert into public.weighings (hive_id, grams) select h, g from json_to_recordset(rows) as r(h uuid, g int) $$;

-- finding: log_by_serial function-write
create function log_by_serial(scale text, weight int) returns void language sql security definer set search_path = ''
as $$ insert into public.weighings (hive_id, grams) select id, weight from public.hives where serial_no = scale $$;

-- finding: confirm_payment function-write status
create function confirm_payment(event jsonb) returns void language plpgsql security definer set search_path = '' as $$
declare wanted text := event -> 'data' ->> 'reference';
begin
  update public.jar_orders set status = 'paid' where provider_ref = wanted;
end $$;

-- finding: alert_by_email function-write
create function alert_by_email(address text, words text) returns void language sql security definer set search_path = ''
as $$ insert into public.alerts (user_id, body) select id, words from auth.users where email = address $$;

-- Being signed in is all that it asks.
-- finding: zero_hive function-write total_grams
create function zero_hive(hive uuid) returns void language sql security definer set search_path = ''
as $$ update public.hives set total_grams = 0 where id = hive and auth.uid() is not null $$;

-- It counts, but the caller chooses the value.
-- finding: pad_total function-write total_grams
create function pad_total(hive uuid, extra int) returns void language sql security definer set search_path = ''
as $$ update public.hives set total_grams = extra + (select count(*) from public.weighings where hive_id = hive) where id = hive $$;

-- No temporary row is in the state that it asks for.
-- finding: refund function-write status
create function refund(jar_order uuid) returns void language sql security definer set search_path = ''
as $$ update public.jar_orders set status = 'refunded' where id = jar_order and status = 'paid' $$;

-- The ids are the keys of the JSON.
-- finding: set_moods function-write mood
create function set_moods(moods jsonb) returns void language sql security definer set search_path = ''
as $$ update public.hives h set mood = e.value from jsonb_each_text(moods) e where h.id = e.key::uuid $$;

-- question: count_view
create function count_view(hive uuid) returns void language sql security definer set search_path = ''
as $$ update public.hives set views = views + 1 where id = hive $$;

-- question: sweep
create function sweep() returns void language sql security definer set search_path = ''
as $$ delete from public.jar_orders where expires_at < now() $$;

-- Sound: they only recompute, check the caller, or ask for a token.
create function reweigh(hive uuid) returns void language plpgsql security definer set search_path = '' as $$
declare found_grams int;
begin
  select coalesce(sum(grams), 0) into found_grams from public.weighings where hive_id = hive;
  update public.hives set total_grams = found_grams, updated_at = now() where id = hive; -- set mood = 'x'
end $$;
create function add_up(hive uuid) returns void language plpgsql security definer set search_path = '' as $$
declare so_far int := 0; line record;
begin
  for line in select * from public.weighings where hive_id = hive loop so_far := so_far + line.grams; end loop;
  update public.hives set total_grams = so_far where id = hive;
end $$;
create function reweigh_all() returns void language sql security definer set search_path = '' as $$
  update public.hives h set total_grams = t.total_grams
  from (select hive_id, sum(grams) as total_grams from public.weighings group by 1) t where t.hive_id = h.id
$$;
create function store_total(hive uuid) returns void language sql security definer set search_path = '' as $$
  insert into public.hive_totals select hive, sum(grams) from public.weighings where hive_id = hive
  on conflict (hive_id) do update set grams = excluded.grams
$$;
create function log_own(payload jsonb) returns void language sql security definer set search_path = '' as $$
  insert into public.weighings (hive_id, grams)
  select id, (payload ->> 'grams')::int from public.hives where id = (payload ->> 'hive_id')::uuid and user_id = auth.uid()
$$;
create function cancel(token text) returns void language sql security definer set search_path = ''
as $$ update public.jar_orders set status = 'cancelled' where cancel_token = token $$;
create function for_the_server(hive uuid) returns void language sql security definer set search_path = ''
as $$ update public.hives set mood = 'angry' where id = hive $$;
revoke execute on function for_the_server from public, anon, authenticated;
