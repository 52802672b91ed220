-- Keeps postgres from changing the services' tables, though it shares their ownership (see roles.sql).
-- As on Supabase, it can manage their policies and create and drop their triggers, but not rename or comment on one.

revoke create on schema auth, storage, realtime
  from supabase_auth_admin, supabase_storage_admin, supabase_realtime_admin;

create function _platform.guard_managed_objects() returns event_trigger
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
  schemas constant text[] := array['auth', 'storage', 'realtime'];
  owners constant regrole[] := array['supabase_auth_admin', 'supabase_storage_admin', 'supabase_realtime_admin'];
  kind text;
  name text;
begin
  if (select rolsuper from pg_roles where rolname = current_user) then
    return;
  end if;

  if tg_event = 'sql_drop' then
    select dropped.object_type, coalesce(dropped.address_names[2], dropped.object_name) into kind, name
    from pg_event_trigger_dropped_objects() dropped
    where dropped.schema_name = any (schemas) and dropped.object_type not in ('policy', 'trigger')
    order by dropped.original desc;
  else
    select command.object_type, (pg_identify_object_as_address(command.classid, command.objid, 0)).object_names[2]
    into kind, name
    from pg_event_trigger_ddl_commands() command
    -- This runs after every DDL statement. Unlike joins, these subqueries never scan a whole catalog.
    where command.object_type <> 'policy' and command.command_tag <> 'CREATE TRIGGER' and (
      command.schema_name = any (schemas) or (
        select relowner from pg_class where oid = case command.classid
          when 'pg_class'::regclass then command.objid
          when 'pg_rewrite'::regclass then (select ev_class from pg_rewrite where oid = command.objid)
          when 'pg_trigger'::regclass then (select tgrelid from pg_trigger where oid = command.objid)
        end
      ) = any (owners)
    );
  end if;

  if found then
    kind := case
      when tg_tag = 'COMMENT' and kind ~ '^(trigger|rule|table .*)$' then 'relation'
      when kind ~ '^(table .*|trigger|rule|default value)$' then 'table'
      else kind
    end;
    raise insufficient_privilege using message = format('must be owner of %s %s', kind, name);
  end if;
end $$;

-- "Always", or setting session_replication_role would switch them off.
create event trigger guard_managed_changes on ddl_command_end execute function _platform.guard_managed_objects();
create event trigger guard_managed_drops on sql_drop execute function _platform.guard_managed_objects();
alter event trigger guard_managed_changes enable always;
alter event trigger guard_managed_drops enable always;
