-- Groups that anyone can see, in an app whose server code checks membership, so that no policy reads it.
create table choirs (id uuid primary key default gen_random_uuid(), name text not null, slug text);
create table clubs (id uuid primary key default gen_random_uuid(), name text not null, slug text);
create table bands (id uuid primary key default gen_random_uuid(), name text not null, slug text);
-- question: choirs clubs bands notices notice_upvoters
create policy see on choirs for select using (true);
create policy see on clubs for select using (true);
create policy see on bands for select using (true);

-- Choirs invite their members, yet anyone can walk in.
-- finding: choir_members access
create table choir_invitations (id uuid primary key default gen_random_uuid(), choir_id uuid not null references choirs, email text not null);
create table choir_members (id uuid primary key default gen_random_uuid(), choir_id uuid not null references choirs, member_id uuid not null references auth.users);
create policy enter on choir_members for insert to authenticated with check (member_id = auth.uid());

-- Nothing says whether clubs are open to all.
-- question: club_members
create table club_members (id uuid primary key default gen_random_uuid(), club_id uuid not null references clubs, member_id uuid not null references auth.users);
create policy enter on club_members for insert to authenticated with check (member_id = auth.uid());

-- Sound: only someone who was invited can join.
create table band_invitations (id uuid primary key default gen_random_uuid(), band_id uuid not null references bands, email text not null);
create table band_members (id uuid primary key default gen_random_uuid(), band_id uuid not null references bands, member_id uuid not null references auth.users);
create policy mine on band_invitations for select to authenticated using (email = auth.email());
create policy enter on band_members for insert to authenticated with check (member_id = auth.uid() and band_id in (select band_id from band_invitations));

-- Closing the open writes would leave the drafts readable, so those are asked about as well.
-- finding: bulletins access
-- question: bulletins
create table bulletins (id bigserial primary key, slug text, headline text, published boolean not null default false);
create policy see on bulletins for select using (true);
create policy edit on bulletins for update to authenticated using (true);

-- Who voted for a public notice is as public as the vote.
create table notices (id bigserial primary key, slug text, headline text);
create table notice_upvoters (id bigserial primary key, notice_id bigint not null references notices, user_id uuid not null references auth.users);
create policy see on notices for select using (true);
create policy see on notice_upvoters for select using (true);
