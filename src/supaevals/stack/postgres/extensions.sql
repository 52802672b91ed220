-- Supabase lets postgres move an extension to another schema, which its advisors recommend. Here that takes
-- owning each of the extension's objects, and PostgreSQL gives those of a trusted extension to the superuser.
create function _platform.hand_over_extension() returns event_trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp set event_triggers = off as $$
declare
  member record;
begin
  for member in
    select object.type, object.identity
    from pg_extension extension
    join pg_depend link on link.refclassid = 'pg_extension'::regclass and link.refobjid = extension.oid
    cross join pg_identify_object(link.classid, link.objid, 0) object
    where link.deptype = 'e' and extension.extrelocatable and extension.extowner = 'postgres'::regrole
      and extension.oid in (select objid from pg_event_trigger_ddl_commands() where object_type = 'extension')
      -- Arrays and row types follow what they are made from.
      and not exists (
        select from pg_depend part where (part.classid, part.objid, part.deptype) = (link.classid, link.objid, 'i'))
  loop
    if member.type = 'foreign-data wrapper' then
      execute format('grant usage on foreign data wrapper %s to postgres with grant option', member.identity);
    elsif member.type ~ '^(function|aggregate|type|operator( class| family)?|view|text search dictionary)$' then
      execute format('alter %s %s owner to postgres', member.type, member.identity);
    end if;
  end loop;
end $$;

create event trigger hand_over_extension on ddl_command_end when tag in ('CREATE EXTENSION')
  execute function _platform.hand_over_extension();

-- Every project has these two, and migrations move and drop them. Only the scripts before this one need pgcrypto.
drop extension pgcrypto;
set role postgres;
create extension pgcrypto with schema extensions;
create extension "uuid-ossp" with schema extensions;
reset role;

-- Asks the stack process for PostGIS, and waits until it is there. postgis.py is the other side.
create function _platform.fetch_postgis() returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
  folder constant text := (select setting from pg_config where name = 'SHAREDIR') || '/extension/postgis';
begin
  perform _platform.want_worker('postgis');
  if pg_stat_file(folder, true) is null then
    copy (select) to '/run/postgres/postgis.requests';
    while pg_stat_file(folder, true) is null loop
      if (pg_stat_file('/run/postgres/postgis.failed', true)).size is not null then
        raise system_error using message = 'PostGIS could not be fetched in this environment';
      end if;
      perform pg_sleep(0.05);
    end loop;
  end if;
end $$;
revoke all on function _platform.fetch_postgis from public;

create function _platform.before_create_extension() returns event_trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp set event_triggers = off as $$
declare
  callers text;
  request text;
  own_schema text;
begin
  get diagnostics callers = pg_context;
  request := coalesce(substring(callers from '^[^\n]*\nSQL statement "(.*?)"\nPL/pgSQL function'), current_query());

  -- gaps/extensions.py reads this file. Unlike a line in the log, the file is there even if the transaction is rolled
  -- back, and only a superuser can write it.
  execute format('copy (select %L) to %L', encode(convert_to(request, 'utf8'), 'hex'),
    format('/run/postgres/%s.extension-request', ceil(extract(epoch from clock_timestamp()) * 1000)));

  if request || callers ~* '\mpostgis(_raster)?\M' then
    perform _platform.fetch_postgis();
  end if;

  -- A dump names an extension's own schema without creating it.
  foreach own_schema in array array['graphql', 'pgmq', 'pgsodium', 'pgtle', 'tiger', 'topology'] loop
    if request ~* format('\mcreate\s+extension\s[^;]*\mschema\s+"?%s\M', own_schema)
      and request !~* format('\mcreate\s+schema\s+"?%s\M', own_schema) and to_regnamespace(own_schema) is null
    then
      execute format('create schema %I authorization postgres', own_schema);
    end if;
  end loop;
end $$;

create event trigger before_create_extension on ddl_command_start when tag in ('CREATE EXTENSION')
  execute function _platform.before_create_extension();
alter event trigger before_create_extension enable always;
