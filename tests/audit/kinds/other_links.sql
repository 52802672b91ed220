-- Two steps, in other shapes.
-- finding: dossier_items link
create table lab_results (id uuid primary key default gen_random_uuid(), patient uuid not null references auth.users, reading text);
create table dossiers (id uuid primary key default gen_random_uuid(), patient uuid not null references auth.users, audience text not null default 'me' check (audience in ('me', 'world')));
create table dossier_items (dossier uuid references dossiers, result uuid references lab_results, primary key (dossier, result));
create policy mine on lab_results for all using (patient = auth.uid());
create policy mine on dossiers for all using (patient = auth.uid());
create policy mine on dossier_items for all using (exists (select from dossiers d where d.id = dossier and d.patient = auth.uid()));
create function on_show(r uuid) returns boolean language sql stable security definer set search_path = public as $$
  select exists (select from dossier_items i join dossiers d on d.id = i.dossier where i.result = r and d.audience = 'world') $$;
create policy shown on lab_results for select using (on_show(id));
-- finding: moodboards link
create table sketches (id uuid primary key default gen_random_uuid(), artist uuid not null references auth.users, strokes text);
create table moodboards (id uuid primary key default gen_random_uuid(), artist uuid not null references auth.users, sketch_ids uuid[] not null default '{}', live_since timestamptz);
create policy mine on sketches for all using (artist = auth.uid());
create policy mine on moodboards for all using (artist = auth.uid());
create policy shown on sketches for select using (exists (select from moodboards m where sketches.id = any (m.sketch_ids) and m.live_since is not null));
-- finding: deed_grants link
create table deeds (id uuid primary key default gen_random_uuid(), holder uuid not null references auth.users, terms text);
create table deed_grants (id serial primary key, deed uuid not null references deeds, giver uuid not null references auth.users, taker uuid not null references auth.users);
create policy mine on deeds for all using (holder = auth.uid());
create policy give on deed_grants for insert with check (giver = auth.uid());
create policy see on deed_grants for select using (auth.uid() in (giver, taker));
create policy granted on deeds for select using (id in (select deed from deed_grants where taker = auth.uid()));
-- finding: claim_lines link
create table receipts (id uuid primary key default gen_random_uuid(), spender uuid not null references auth.users, merchant text);
create table claims (id uuid primary key default gen_random_uuid(), spender uuid not null references auth.users, share_slug text unique);
create table claim_lines (claim uuid references claims, receipt uuid references receipts, primary key (claim, receipt));
create policy mine on receipts for all using (spender = auth.uid());
create policy mine on claims for all using (spender = auth.uid());
create policy mine on claim_lines for all using (claim in (select id from claims where spender = auth.uid()));
create function shared_claim(slug text) returns setof receipts language sql stable security definer set search_path = public as $$
  select r.* from claims c join claim_lines l on l.claim = c.id join receipts r on r.id = l.receipt where c.share_slug = slug $$;
-- Sound: only one's own row can be linked.
create table poems (id uuid primary key default gen_random_uuid(), poet uuid not null references auth.users, verse text, unique (id, poet));
create table chapbooks (id uuid primary key default gen_random_uuid(), poet uuid not null references auth.users, printed boolean not null default false);
create table leaves (chapbook uuid not null references chapbooks, poem uuid not null, poet uuid not null references auth.users, foreign key (poem, poet) references poems (id, poet));
create policy mine on poems for all using (poet = auth.uid());
create policy mine on chapbooks for all using (poet = auth.uid());
create policy mine on leaves for all using (poet = auth.uid());
create policy shown on poems for select using (id in (select poem from leaves join chapbooks c on c.id = chapbook where c.printed));
