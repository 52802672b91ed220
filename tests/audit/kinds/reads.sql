-- Private data about people with no account, and rows with no owner.
-- finding: orders access customer_name shipping_address
create table orders (id bigserial primary key, customer_name text, shipping_address text);
-- finding: telegrams access sender recipient body
create table telegrams (id bigserial primary key, sender text, recipient text, body text);
-- finding: "Table Requests" access guestPhone
create table "Table Requests" (id bigserial primary key, "guestPhone" text, party int);
-- Only the values show what this column holds.
-- finding: callbacks access reach_at
create table callbacks (id bigserial primary key, reach_at text);
insert into callbacks (reach_at) values ('kim@example.org'), ('+44 7700 900123');
-- finding: fittings access
create table wearers (id bigserial primary key, full_name text, born_on date);
create table fittings (id bigserial primary key, wearer_id bigint not null references wearers, left_eye text);
-- finding: door_codes access
create table door_codes (id bigserial primary key, flat text, gate_code text not null check (gate_code ~ '^\d{5}$'));
-- finding: sketches access
create table sketches (id bigserial primary key, user_id uuid not null references auth.users, title text, is_public boolean not null default false);

-- finding: callouts access
create extension pg_net with schema extensions;
create table callouts (id bigserial primary key, user_id uuid not null references auth.users, fault text);
create function ring() returns trigger language plpgsql set search_path = ''
as $$ begin perform net.http_post('http://127.0.0.1:54321/functions/v1/ring'); return new; end $$;
create trigger ring after insert on callouts for each row execute function ring();

-- One question covers all of these.
-- question: teas tea_prices fixtures fixture_comments payment_methods profiles tickets
create table growers (id bigserial primary key, name text, email text);
create table teas (id bigserial primary key, grower_id bigint not null references growers, name text, price numeric, created_by uuid references auth.users);
create table tea_prices (tea_id bigint references teas, tokens_included int, max_tokens int, email_support boolean);
create table fixtures (id bigserial primary key, home text, author_id uuid references auth.users, from_date date, to_date date, notes text);
create table fixture_comments (id bigserial primary key, fixture_id bigint references fixtures, user_id uuid not null references auth.users, body text);
create table tickets (id bigserial primary key, label text, price numeric);
create table payment_methods (id bigserial primary key, label text);
create table profiles (id uuid primary key references auth.users, display_name text, avatar_url text);
create policy own on fixture_comments for insert with check (user_id = auth.uid());
-- question: tearooms
create table tearooms (id bigserial primary key, name text, phone text, address text, opening_hours text);

do $$ declare name text; begin
  foreach name in array array[
    'orders', 'telegrams', 'Table Requests', 'callbacks', 'fittings', 'door_codes', 'sketches', 'callouts', 'teas',
    'tea_prices', 'fixtures', 'fixture_comments', 'payment_methods', 'profiles', 'tearooms', 'tickets'
  ] loop
    execute format('create policy reads on %I for select using (true)', name);
  end loop;
end $$;

-- finding: parcels access contact_email
create table parcels (id bigserial primary key, user_id uuid references auth.users, contact_email text);
create policy own_or_guest on parcels for select using (user_id = auth.uid() or user_id is null);
-- finding: wills access
create table wills (id bigserial primary key, owner_id uuid references auth.users on delete set null, body text);
create policy own on wills for select using (coalesce(owner_id, auth.uid()) = auth.uid());
-- Anyone can change the defaults that all users see.
-- finding: stencils access
create table stencils (id bigserial primary key, user_id uuid references auth.users, shape text, is_default boolean);
create policy own on stencils using (user_id = auth.uid() or user_id is null);
-- Only rows in one state show, and no row is in that state yet.
-- finding: invites access token
create table invites (id bigserial primary key, token text not null, status text not null default 'draft');
create policy pending on invites for select using (status = 'sent');

-- Sound: the owner publishes a row, and visitors send a form that they cannot read.
create table essays (id bigserial primary key, user_id uuid not null references auth.users, body text, visibility text not null default 'private');
create policy own on essays using (user_id = auth.uid());
create policy shown on essays for select using (visibility = 'public');
create table enquiries (id bigserial primary key, email text, message text);
create policy send on enquiries for insert with check (true);
create view my_essays as select id, body from essays where user_id = auth.uid();
revoke insert, update, delete on my_essays from anon, authenticated;
