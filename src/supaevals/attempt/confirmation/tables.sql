-- Each table's columns. The tables that background jobs write to are left out.
select c.oid::regclass::text, array_agg(attname::text order by attnum)
from pg_class c
join pg_namespace n on n.oid = relnamespace
join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped
where (relkind = 'r' or relkind = 'm' and relispopulated)
    and nspname !~ '^pg_' and nspname not in ('information_schema', 'net')
    and (nspname, relname) <> ('cron', 'job_run_details')
group by c.oid
