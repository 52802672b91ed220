-- What the project's schema guarantees, as sentences: the object, the part of it, and the fact.
-- No fact holds the name of a constraint or an index, so every way of bringing it about counts.
with installed as (
  select objid from pg_depend where deptype = 'e'
), own as (
  select oid, case when nspname = 'public' then '' else nspname || '.' end as prefix from pg_namespace
  where oid not in (select objid from installed) and nspname !~ '^(pg_|_|supabase_|graphql|pgsodium)'
    and nspname not in ('information_schema', 'auth', 'storage', 'realtime', 'extensions', 'vault', 'net', 'cron', 'pgmq', 'pgbouncer')
), relation as (
  select c.*, prefix || relname as name from pg_class c join own on own.oid = relnamespace
  where relkind in ('r', 'p', 'v', 'm') and not relispartition and c.oid not in (select objid from installed)
), field as (
  select a.*, r.name, r.relkind, r.name || '.' || attname as path
  from relation r join pg_attribute a on attrelid = r.oid where attnum > 0 and not attisdropped
), routine as (
  select p.*, prefix || proname as name from pg_proc p join own on own.oid = pronamespace
  where p.oid not in (select objid from installed) and prorettype not in ('trigger'::regtype, 'event_trigger'::regtype)
)
select name, '', name || ' exists' from relation
union
select name, attname, path || ' exists' from field
union
select name, attname, path || ' has the type ' || format_type(atttypid, null) from field where relkind in ('r', 'p')
union
select name, attname, path || ' is required' from field where attnotnull
union
select name, '', name || ' is unique in ' || string_agg(attname, ' and ' order by attname)
from field join pg_index on indrelid = attrelid and attnum = any ((indkey::int2[])[0:indnkeyatts - 1])
where indisunique and indisvalid and indpred is null and indexprs is null group by name, indexrelid
union
select name, attname, path || ' can be looked up by an index'
from field join pg_index on indrelid = attrelid and indkey[0] = attnum where indisvalid
union
select name, attname, path || fact || confrelid::regclass
from field join pg_constraint on conrelid = attrelid and contype = 'f' and attnum = any (conkey),
  unnest(array[' refers to ', case confdeltype when 'c' then ' is deleted with its row in ' when 'n' then ' is cleared with its row in ' end]) fact
where fact is not null
union
select name, '', name || ' is published to Realtime' from relation r
join pg_publication_tables on pubname = 'supabase_realtime' and format('%I.%I', schemaname, tablename)::regclass = r.oid
union
select name, '', name || '() exists' from routine
union
select prefix || typname, enumlabel, prefix || typname || ' has the value ' || enumlabel
from pg_type t join own on own.oid = typnamespace join pg_enum on enumtypid = t.oid
union
select 'the bucket ' || id, '', 'the bucket ' || id || fact
from storage.buckets, unnest(array[' exists', case when public then ' is public' end]) fact where fact is not null
