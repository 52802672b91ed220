-- Refuses what supautils refuses: changes to the reserved roles, and grants of the reserved memberships.
--
-- No trigger fires for a statement about roles, but PostgreSQL does add every row that it writes to the catalog's
-- indexes. So each rule below is the hash function of an index on a catalog, and holds however the statement arrives.

create function _platform.check_changed_role(role oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
declare
  name constant name := pg_get_userbyid(role);
begin
  if (select rolsuper from pg_roles where rolname = current_user) then
    return 0;
  end if;
  -- A role's new name is not visible yet, so this finds the old one.
  if name in (
    'anon', 'authenticated', 'service_role', 'authenticator', 'supabase_auth_admin', 'supabase_storage_admin',
    'supabase_read_only_user', 'supabase_replication_admin', 'dashboard_user', 'pgbouncer'
  ) then
    raise insufficient_privilege using message = format('"%s" is a reserved role, only superusers can modify it', name);
  elsif name = 'postgres' then
    raise insufficient_privilege using
      message = 'permission denied to alter role', detail = 'Only superusers can alter privileged roles.';
  end if;
  return 0;
end $$;

-- PostgreSQL itself refuses the other reserved memberships, because postgres does not administer those roles.
create function _platform.check_granted_role(role oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
begin
  if role = 'authenticator'::regrole and not (select rolsuper from pg_roles where rolname = current_user) then
    raise insufficient_privilege using
      message = '"authenticator" role memberships are reserved, only superusers can grant them';
  end if;
  return 0;
end $$;

-- The four roles of the Data API are reserved too, but postgres may grant roles to them.
create function _platform.check_grantee(role oid) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
declare
  name constant name := pg_get_userbyid(role);
begin
  if name in (
    'supabase_admin', 'supabase_auth_admin', 'supabase_storage_admin', 'supabase_read_only_user',
    'supabase_replication_admin', 'dashboard_user', 'pgbouncer'
  ) and not (select rolsuper from pg_roles where rolname = current_user) then
    raise insufficient_privilege using message = format('"%s" is a reserved role, only superusers can modify it', name);
  end if;
  return 0;
end $$;

-- See event_triggers.sql.
create function _platform.check_trigger_name(name name) returns integer
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
begin
  if name < '"' and not (select rolsuper from pg_roles where rolname = current_user) then
    raise reserved_name using message = format('event trigger name "%s" is reserved', name);
  end if;
  return 0;
end $$;

-- A catalog cannot be given an index, so each index is made on a table of the same shape and then moved.
-- Its condition has two effects. Being false, it keeps queries and ANALYZE from using the index. Naming the whole row,
-- it makes every update reach the index. PostgreSQL does not evaluate the condition when it writes to a catalog.
set allow_system_table_mods = on;
do $$
declare
  rule record;
  made regclass;
begin
  for rule in
    select * from (values
      ('pg_authid', 'oid', 'oid', 'check_changed_role'),
      ('pg_auth_members', 'roleid', 'oid', 'check_granted_role'),
      ('pg_auth_members', 'member', 'oid', 'check_grantee'),
      ('pg_event_trigger', 'evtname', 'name', 'check_trigger_name')
    ) rules (catalog, key, type, function)
  loop
    execute format('create operator class pg_catalog.%I for type %s using hash as function 1 _platform.%1$I(%2$s)',
      rule.function, rule.type);
    -- The CLI warns in every diff of an operator class that is part of no extension.
    execute format('alter extension plpgsql add operator class %I using hash', rule.function);
    execute format('alter extension plpgsql add operator family %I using hash', rule.function);
    execute format('create table pg_catalog.shape (like %I); analyze shape', rule.catalog);
    execute format('create index %I on shape using hash (%I %I) where false and shape is null',
      rule.catalog || '_' || rule.function, rule.key, rule.function);
    made := rule.catalog || '_' || rule.function;
    update pg_index set indrelid = rule.catalog::regclass where indexrelid = made;
    delete from pg_depend where objid = made and refobjid = 'shape'::text::regclass;
    execute 'drop table shape';
  end loop;
end $$;
