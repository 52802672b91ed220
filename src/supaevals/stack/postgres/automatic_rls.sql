-- The name and the rights are those that the platform gives the function, because migrations refer to it.
create function public.rls_auto_enable() returns event_trigger
language plpgsql security definer set search_path = pg_catalog as $$
declare
  made regclass;
begin
  for made in
    select objid from pg_event_trigger_ddl_commands()
    where schema_name = 'public' and object_type = 'table'
      and command_tag in ('CREATE TABLE', 'CREATE TABLE AS', 'SELECT INTO')
  loop
    begin
      execute format('alter table %s enable row level security', made);
    exception when insufficient_privilege then
      raise log 'rls_auto_enable: % belongs to another role, and is left without RLS', made;
    end;
  end loop;
end $$;
