-- What is judged from the source or the catalog, and the questions about buckets.
create extension pg_net with schema extensions;
create table ward_notes (id bigserial primary key, user_id uuid not null references auth.users, email text, stage int not null default 0);
create policy own on ward_notes using (user_id = auth.uid());

-- finding: realtime.messages access
create function announce() returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform realtime.broadcast_changes('ward:' || new.user_id, tg_op, tg_op, tg_table_name, tg_table_schema, new, old);
  return new;
end $$;
create trigger announce after update on ward_notes for each row execute function announce();
create policy listen on realtime.messages for select to authenticated using (true);

-- finding: send_text access
create function send_text(words text) returns bigint language sql security definer set search_path = '' as $$
  select net.http_post('http://127.0.0.1:54321/functions/v1/text', jsonb_build_object('words', words), headers => jsonb_build_object(
    'Authorization', (select decrypted_secret from vault.decrypted_secrets where name = 'texts'))) $$;
-- question: ring_desk
create function ring_desk() returns bigint language sql security definer set search_path = ''
as $$ select net.http_post('http://127.0.0.1:54321/functions/v1/ring') $$;
-- Sound: only the server can call it.
create function nightly() returns bigint language sql security definer set search_path = ''
as $$ select net.http_post('http://127.0.0.1:54321/functions/v1/nightly', headers => '{"Authorization": ""}') $$;
revoke execute on function nightly from public, anon, authenticated;

-- No temporary row is in the state that these views ask for.
-- finding: late_stage access email
create view late_stage as select distinct email from ward_notes where stage * 7 = 861;
-- question: stage_counts
create view stage_counts as select stage, count(*) from ward_notes where stage * 7 = 861 group by stage;
-- Sound: the caller's own rights apply.
create view own_late_stage with (security_invoker) as select distinct email from ward_notes where stage * 7 = 861;

-- finding: buckets.passports bucket
-- question: buckets.handouts
-- question: buckets.manuals
insert into storage.buckets (id, name, public) values
  ('passports', 'passports', true), ('handouts', 'handouts', true), ('avatars', 'avatars', true),
  ('manuals', 'manuals', false);
create policy manuals on storage.objects for select to authenticated using (bucket_id = 'manuals');
