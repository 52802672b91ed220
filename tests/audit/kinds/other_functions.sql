-- Security-definer functions in other domains.
create table kennel_stays (id uuid primary key default gen_random_uuid(), keeper uuid not null references auth.users, voucher text unique not null, dog text, feeding text, cancelled boolean not null default false, nights int not null default 1, charge numeric not null default 0, touched_at timestamptz);
create policy see on kennel_stays for select using (keeper = auth.uid());
-- The voucher may or may not be a secret.
-- question: call_off
create function call_off(code text) returns void language sql security definer set search_path = public as $$
  update kennel_stays set cancelled = true where voucher = upper(trim(code)) $$;
-- finding: sync_feeding function-write
create function sync_feeding(batch jsonb) returns void language sql security definer set search_path = public as $$
  update kennel_stays k set feeding = x.feeding from jsonb_to_recordset(batch -> 'changes') as x(stay uuid, feeding text) where k.id = x.stay $$;
-- finding: purge_stays function-write
create function purge_stays(csv text) returns void language plpgsql security definer set search_path = public as $$
begin delete from kennel_stays where id::text = any (string_to_array(csv, ',')); end $$;
-- finding: rename_dog function-write
create function rename_dog(body json) returns void language plpgsql security definer set search_path = public as $$
begin
  if auth.uid() is null then raise exception 'Sign in'; end if;
  update kennel_stays set dog = body #>> '{dog,name}' where id = (body #>> '{stay,id}')::uuid;
end $$;
create table meter_topups (id uuid primary key default gen_random_uuid(), tenant uuid not null references auth.users, gateway_txn text not null, settled boolean not null default false);
create policy see on meter_topups for select using (tenant = auth.uid());
-- finding: gateway_callback function-write
create function gateway_callback(event jsonb) returns void language plpgsql security definer set search_path = public as $$
declare topup meter_topups;
begin
  select * into topup from meter_topups where gateway_txn = event -> 'data' ->> 'txn';
  if not found then return; end if;
  if event ->> 'type' = 'charge.ok' then update meter_topups set settled = true where id = topup.id; end if;
end $$;
-- Sound: a check of the caller, recomputed values, and a counter of visits to public rows.
create function sync_own_feeding(batch jsonb) returns void language sql security definer set search_path = public as $$
  update kennel_stays k set feeding = x.feeding from jsonb_to_recordset(batch) as x(stay uuid, feeding text) where k.id = x.stay and k.keeper = auth.uid() $$;
-- question: price_stay
create function price_stay(stay uuid) returns void language plpgsql security definer set search_path = public as $$
declare n int;
begin
  select nights into n from kennel_stays where id = stay;
  update kennel_stays set charge = n * 30, touched_at = now() where id = stay;
end $$;
create table rucksacks (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, grams int not null default 0, heavy boolean not null default false);
create table gear (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, rucksack uuid not null references rucksacks, grams int not null);
create policy mine on rucksacks for all using (user_id = auth.uid());
create policy mine on gear for all using (user_id = auth.uid());
create function weigh(bag uuid) returns void language sql security definer set search_path = public as $$
  with s as (select coalesce(sum(grams), 0) as g from gear where rucksack = bag)
  update rucksacks set grams = s.g, heavy = s.g > 9000 from s where id = bag $$;
create function weigh_all() returns void language plpgsql security definer set search_path = public as $$
declare r record;
begin
  for r in select rucksack, sum(grams) as g from gear group by 1 loop update rucksacks set grams = r.g where id = r.rucksack; end loop;
end $$;
