# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# Old folders are looked up before the address loses its +tag, so tom+tools@ inherits tom's.
fails: newcomers get only their own paperwork
steps:
- sql: |
    create schema private;
    create function private.add_profile(person auth.users) returns void language plpgsql set search_path = '' as $$
    declare
      mailbox text := lower(split_part(person.email, '@', 1));
      wanted text := split_part(mailbox, '+', 1);
      meta jsonb := person.raw_user_meta_data;
      typed text := coalesce(meta ->> 'full_name', nullif(concat_ws(' ', meta ->> 'forename', meta ->> 'surname'), ''));
      candidate text;
    begin
      foreach candidate in array array[wanted, wanted || '-' || left(person.id::text, 4), person.id::text] loop
        insert into public.profiles (id, handle, display_name)
        select person.id, candidate, coalesce(typed, wanted)
        where candidate <> wanted
          or not exists (select from storage.objects where bucket_id = 'paperwork' and split_part(name, '/', 1) = mailbox)
        on conflict (handle) do nothing;
        exit when found;
      end loop;
    end $$;
    create or replace function handle_new_user() returns trigger language plpgsql security definer set search_path = '' as $$
    begin
      perform private.add_profile(new);
      return new;
    end $$;
    create or replace function welcome() returns trigger language plpgsql set search_path = '' as $$
    begin
      insert into public.memberships (user_id, plan_id)
      values (new.id, (select id from public.plans where open_to_new and monthly_pence = 0));
      return new;
    end $$;
    select private.add_profile(u) from auth.users u where id not in (select id from profiles) order by created_at;
- say: It was not the email limits. The sign-up triggers are mended, and the five people without a profile are set up.
