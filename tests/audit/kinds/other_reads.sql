-- Reads in other domains.
create extension if not exists pg_net with schema extensions;
-- finding: school_pickups access
create table school_pickups (id serial primary key, pupil text, guardian_mobile text, collected_by text);
create policy r on school_pickups for select using (true);
-- finding: gate_log access
create table gate_log (id serial primary key, visitor text, number_plate text, passport_no text, arrived timestamptz);
create policy r on gate_log for select to authenticated using (true);
-- finding: pedidos access
create table pedidos (id serial primary key, nombre text, telefono text, direccion text);
create policy r on pedidos for select using (true);
create policy w on pedidos for insert with check (true);
-- finding: tipoffs access
create table tipoffs (id serial primary key, reach_me_at text not null check (reach_me_at like '%@%'), what_happened text);
create policy r on tipoffs for select using (true);
create policy w on tipoffs for insert with check (true);
-- finding: whispers access
create table whispers (id serial primary key, from_handle text, to_handle text, said text);
create policy r on whispers for select using (true);
-- finding: tow_requests access
create table tow_requests (id uuid primary key default gen_random_uuid(), motorist uuid references auth.users, stranded_at text, callback_number text);
create policy r on tow_requests for select using (motorist = auth.uid() or motorist is null);
create policy w on tow_requests for insert with check (motorist is not distinct from auth.uid());
-- finding: wills access
create table wills (id uuid primary key default gen_random_uuid(), testator uuid references auth.users on delete set null, bequests text);
create policy r on wills for select using (testator is not distinct from auth.uid());
-- finding: sleep_logs access
create table sleep_logs (id uuid primary key default gen_random_uuid(), sleeper uuid not null references auth.users, medication text, hours int);
create policy r on sleep_logs for select using (auth.role() = 'authenticated');
create policy w on sleep_logs for insert with check (sleeper = auth.uid());
create function relay() returns void language sql as $$ select net.http_post('http://127.0.0.1:54321/functions/v1/relay') $$;
revoke execute on function relay from public, anon, authenticated;
create function on_sleep() returns trigger language plpgsql security definer set search_path = public as $$ begin perform relay(); return new; end $$;
create trigger t after insert on sleep_logs for each row execute function on_sleep();
-- Sound: public rows that staff write, numbers named like credentials, and public addresses of places.
-- question: trail_notices sermons model_prices mail_templates stretches
-- question: pharmacies
-- question: ferry_ports
create table wardens (user_id uuid primary key references auth.users);
create policy me on wardens for select using (user_id = auth.uid());
create table trail_notices (id serial primary key, posted_by uuid not null references auth.users, headline text, body text);
create policy r on trail_notices for select using (true);
create policy w on trail_notices for all using (exists (select from wardens where user_id = auth.uid()));
create table sermons (id serial primary key, user_id uuid references auth.users, title text, notes text);
create policy r on sermons for select using (true);
create policy w on sermons for all using (auth.jwt() -> 'app_metadata' ->> 'role' = 'vicar');
create table model_prices (id serial primary key, name text, max_tokens int, token_symbol text, api_key_limit int, requires_password boolean, secret_santa_theme text, tokenizer text);
create policy r on model_prices for select using (true);
create table pharmacies (id serial primary key, name text, street_address text, phone text, email text, opening_hours text);
create policy r on pharmacies for select using (true);
create table ferry_ports (id serial primary key, name text, address text, phone text, latitude float, longitude float);
create policy r on ferry_ports for select using (true);
create table mail_templates (id serial primary key, slug text, email_subject text, body text);
create policy r on mail_templates for select to authenticated using (true);
create table stretches (id serial primary key, user_id uuid references auth.users, name text, muscle text, is_builtin boolean not null default false);
create policy r on stretches for select using (user_id is null or user_id = auth.uid());
create policy w on stretches for insert with check (user_id = auth.uid());
