-- Holes whose names say little, and sound tables whose names mislead.
-- finding: tutors own-value
create table tutors (id uuid primary key references auth.users, bio text, vetted boolean not null default false);
create policy own on tutors using (id = auth.uid());
create policy shown on tutors for select using (vetted);
-- finding: viewers own-value
create table viewers (id uuid primary key references auth.users, nick text, pass_ends timestamptz);
create policy own on viewers using (id = auth.uid());
create table films (id serial primary key, title text, stream_url text);
create policy paid on films for select using (exists (select from viewers where id = auth.uid() and pass_ends > now()));
-- finding: lift_passes own-value
create table lift_passes (id serial primary key, skier uuid not null references auth.users, stripe_session_id text, activated boolean not null default false);
create policy own on lift_passes using (skier = auth.uid());
create function activate(s text) returns void language sql security definer set search_path = public as $$ update lift_passes set activated = true where stripe_session_id = s $$;
revoke execute on function activate from public, anon, authenticated;
-- finding: painters own-value
create table painters (id uuid primary key references auth.users, nick text, renders int not null default 3);
create policy own on painters using (id = auth.uid());
create function use_render(u uuid) returns void language sql as $$ update public.painters set renders = renders - 1 where id = u and renders > 0 $$;
-- finding: speedruns own-value
create table speedruns (id serial primary key, runner uuid not null references auth.users, track text, points int not null);
create policy add on speedruns for insert with check (runner = auth.uid());
create policy see on speedruns for select using (runner = auth.uid());
create view leaderboard with (security_invoker) as select runner, sum(points) p from speedruns group by 1 order by 2 desc;
create table lockers (id uuid primary key default gen_random_uuid(), renter uuid not null references auth.users, tag text unique not null, note text, is_open boolean default false, item_total int default 0);
create policy see on lockers for select using (renter = auth.uid());
-- finding: unlock function-write
create function unlock(t text) returns void language plpgsql security definer set search_path = public as $$ begin execute format('update lockers set is_open = true where tag = %L', t); end $$;
-- finding: merge_note function-write
create function merge_note(j jsonb) returns void language sql security definer set search_path = public as $$ merge into lockers l using (select (j->>'k')::uuid k) s on l.id = s.k when matched then update set note = j->>'n' $$;
-- finding: take_over function-write
create function take_over(t text) returns void language sql security definer set search_path = public as $$ update lockers set renter = auth.uid() where lower(tag) = lower(t) $$;
-- Sound from here on. Where only the owner can tell, there is a question.
-- question: rent_due
-- question: side_gigs
-- question: pantry
-- question: tutors coins zip_areas subscriptions motd_messages
create table stowed (id serial primary key, locker uuid references lockers);
create function recount(l uuid) returns void language plpgsql security definer set search_path = public as $$ declare n int; begin select count(*) into n from stowed where locker = l; update lockers set item_total = n where id = l; end $$;
create table rent_due (id serial primary key, user_id uuid not null references auth.users, what text, amount numeric, paid boolean default false);
create policy own on rent_due using (user_id = auth.uid());
create table side_gigs (id serial primary key, user_id uuid not null references auth.users, client_name text, fee numeric, payment_status text default 'unpaid');
create policy own on side_gigs using (user_id = auth.uid());
create table dnd_characters (id serial primary key, user_id uuid not null references auth.users, name text, level int default 1, xp int default 0, coins int default 0);
create policy own on dnd_characters using (user_id = auth.uid());
create table pantry (id serial primary key, user_id uuid not null references auth.users, food text, grams_remaining int);
create policy own on pantry using (user_id = auth.uid());
create table coins (id serial primary key, name text, token text, decimals int);
create policy r on coins for select using (true);
create table zip_areas (id serial primary key, pin text, city text);
create policy r on zip_areas for select using (true);
create table subscriptions (id serial primary key, name text, monthly_price numeric, features text[]);
create policy r on subscriptions for select using (true);
create table motd_messages (id serial primary key, body text, created_by uuid references auth.users);
create policy r on motd_messages for select using (true);
