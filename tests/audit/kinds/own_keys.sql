-- Profiles that have a key of their own, beside the account's id. Other tables point at that key.
create table profiles (id uuid primary key default gen_random_uuid(), user_id uuid not null unique references auth.users, nickname text);
create policy own on profiles for select using (user_id = auth.uid());

create table lockers (id uuid primary key default gen_random_uuid(), profile_id uuid not null references profiles, door_code text);
create policy own on lockers using (profile_id in (select id from profiles where user_id = auth.uid()));

-- finding: diaries access
create table diaries (id uuid primary key default gen_random_uuid(), profile_id uuid not null references profiles, entry text);
create policy signed_in on diaries for select to authenticated using (true);
