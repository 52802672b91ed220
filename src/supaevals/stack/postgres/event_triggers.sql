-- postgres can create event triggers (see server_program.py). Such a trigger runs as whoever sets it off, so it must
-- never fire for the superuser. The superuser therefore works with event triggers off: in its sessions, in our
-- security definer functions, and in the scripts of extensions (see extensions.py).
alter role supabase_admin set event_triggers = off;

-- Should anything be missed there, this stops the statement before a user's trigger can run.
create function _platform.keep_triggers_from_superuser() returns event_trigger
language plpgsql set search_path = pg_catalog, pg_temp as $$
begin
  if (select rolsuper from pg_roles where rolname = current_user) then
    if exists (select from pg_event_trigger where evtowner <> 'supabase_admin'::regrole) then
      raise insufficient_privilege using message = 'a superuser cannot run DDL while event_triggers is on';
    end if;
  end if;
end $$;

-- Triggers fire in the order of their names, and reserved.sql lets no name come before this one.
create event trigger "!keep_triggers_from_superuser" on ddl_command_start
  execute function _platform.keep_triggers_from_superuser();
alter event trigger "!keep_triggers_from_superuser" enable always;
