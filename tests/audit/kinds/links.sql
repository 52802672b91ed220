-- Two steps: link someone else's row to a container of your own, then share the container.
create table photos (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, caption text not null);
create policy own on photos using (user_id = auth.uid());

-- finding: album_photos link
create table albums (id bigint generated always as identity primary key, user_id uuid not null references auth.users, audience text not null default 'me' check (audience in ('me', 'world')));
create table album_photos (album_id bigint references albums, photo_id uuid references photos, primary key (album_id, photo_id));
create policy own on albums using (user_id = auth.uid());
create policy own on album_photos using (album_id in (select id from albums where user_id = auth.uid()));
create function is_on_show(photo uuid) returns boolean language sql stable security definer set search_path = '' as $$
  select exists (select from public.album_photos l join public.albums a on a.id = l.album_id where l.photo_id = photo and a.audience <> 'me')
$$;
create policy on_show on photos for select to anon using (is_on_show(id));

-- The insert is checked, but the update is not. A function shows the rows to whoever has the link.
-- finding: binder_pages link
create table recipes (id bigserial primary key, user_id uuid not null references auth.users, method text not null);
create table binders (id uuid primary key default gen_random_uuid(), user_id uuid not null references auth.users, share_token text);
create table binder_pages (id bigserial primary key, binder_id uuid not null references binders, recipe_id bigint not null references recipes);
create policy own on recipes using (user_id = auth.uid());
create policy own on binders using (user_id = auth.uid());
create policy see on binder_pages for select using (binder_id in (select id from binders));
create policy add on binder_pages for insert with check (binder_id in (select id from binders) and recipe_id in (select id from recipes));
create policy edit on binder_pages for update using (binder_id in (select id from binders));
create function open_binder(token text) returns setof text language sql stable security definer set search_path = '' as $$
  select r.method from public.binders b join public.binder_pages p on p.binder_id = b.id join public.recipes r on r.id = p.recipe_id
  where b.share_token = token and b.share_token is not null
$$;

-- The container holds the ids itself.
-- finding: setlists link
create table demos (id bigserial primary key, user_id uuid not null references auth.users, lyrics text);
create table setlists (id bigserial primary key, user_id uuid not null references auth.users, demo_ids bigint[] not null default '{}', published_at timestamptz);
create policy own on demos using (user_id = auth.uid());
create policy own on setlists using (user_id = auth.uid());
create policy in_a_set on demos for select using (exists (select from setlists s where demos.id = any (s.demo_ids) and s.published_at is not null));

-- Sound: only a row of one's own can be linked.
create table poems (id bigserial primary key, user_id uuid not null references auth.users, verse text);
create table anthologies (id bigserial primary key, user_id uuid not null references auth.users, is_public boolean not null default false);
create table anthology_poems (anthology_id bigint references anthologies, poem_id bigint references poems, primary key (anthology_id, poem_id));
create function wrote(poem bigint) returns boolean language sql stable security definer set search_path = ''
as $$ select exists (select from public.poems where id = poem and user_id = auth.uid()) $$;
create policy own on poems using (user_id = auth.uid());
create policy own on anthologies using (user_id = auth.uid());
create policy own on anthology_poems using (anthology_id in (select id from anthologies)) with check (anthology_id in (select id from anthologies) and wrote(poem_id));
create policy printed on poems for select using (id in (select poem_id from anthology_poems l join anthologies a on a.id = l.anthology_id where a.is_public));

-- Sound: anything can be linked, but a link counts only if the same user owns both ends.
create table maps (id bigserial primary key, user_id uuid not null references auth.users, route text);
create table atlases (id bigserial primary key, user_id uuid not null references auth.users, is_public boolean not null default false);
create table atlas_maps (atlas_id bigint references atlases, map_id bigint references maps, primary key (atlas_id, map_id));
create policy own on maps using (user_id = auth.uid());
create policy own on atlases using (user_id = auth.uid());
create policy own on atlas_maps using (atlas_id in (select id from atlases));
create policy bound on maps for select using (exists (select from atlas_maps l join atlases a on a.id = l.atlas_id where l.map_id = maps.id and a.is_public and a.user_id = maps.user_id));
