-- A name and a text for everything that a project's schema and roles define. No text holds an oid.
with schemas as (
    select * from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema'
), relations as (
    select c.*, c.oid::regclass::text as name from pg_class c join schemas s on s.oid = c.relnamespace
)
select 'the schema ' || nspname, row(nspowner::regrole, nspacl)::text from schemas
union all
select 'the definition of ' || name,
    row(relkind, relowner::regrole, relacl, relrowsecurity, relforcerowsecurity, reloptions, relpersistence,
        relreplident, pg_get_expr(relpartbound, oid), case when relkind in ('v', 'm') then pg_get_viewdef(oid) end,
        case when relkind in ('i', 'I') then pg_get_indexdef(oid) end)::text
from relations
union all
select 'the column ' || name || '.' || attname,
    row(format_type(atttypid, atttypmod), attnotnull, attacl, attidentity, attgenerated, pg_get_expr(adbin, adrelid))::text
from relations r join pg_attribute on attrelid = r.oid left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
where attnum > 0 and not attisdropped and relkind not in ('i', 'I')
union all
select 'the policy ' || policyname || ' on ' || schemaname || '.' || tablename, p::text from pg_policies p
union all
select 'the rule ' || rulename || ' on ' || schemaname || '.' || tablename, definition from pg_rules
union all
select 'the constraint ' || conname || ' on ' || name, pg_get_constraintdef(c.oid)
from pg_constraint c join relations r on r.oid = conrelid
union all
select 'the trigger ' || tgname || ' on ' || name, row(tgenabled, pg_get_triggerdef(t.oid))::text
from pg_trigger t join relations r on r.oid = tgrelid where not tgisinternal
union all
select 'the function ' || p.oid::regprocedure,
    row(proowner::regrole, proacl, case when prokind <> 'a' then pg_get_functiondef(p.oid) end)::text
from pg_proc p join schemas s on s.oid = pronamespace
union all
select 'the type ' || enumtypid::regtype, array_agg(enumlabel order by enumsortorder)::text from pg_enum group by enumtypid
union all
select 'the role ' || rolname,
    row(rolsuper, rolinherit, rolcreaterole, rolcreatedb, rolcanlogin, rolreplication, rolbypassrls, rolconfig)::text
from pg_roles
union all
select 'the membership of ' || member::regrole || ' in ' || roleid::regrole,
    row(admin_option, inherit_option, set_option)::text
from pg_auth_members
union all
select 'the default privileges of ' || defaclrole::regrole, row(defaclnamespace::regnamespace, defaclobjtype, defaclacl)::text
from pg_default_acl
union all
select 'the publication ' || pubname, p::text from pg_publication_tables p
union all
select 'the event trigger ' || evtname, row(evtevent, evtenabled, evtfoid::regproc)::text from pg_event_trigger
union all
select 'the extension ' || extname, row(extnamespace::regnamespace, extversion)::text from pg_extension
