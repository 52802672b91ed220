-- What runs when a relation is read or written, and what each function is made of.
select json_build_object(
  'functions', array(
    select json_build_object(
      'name', p.proname, 'language', l.lanname, 'source', coalesce(pg_get_function_sqlbody(p.oid), p.prosrc),
      'extension', (
        select extname from pg_depend d join pg_extension e on e.oid = d.refobjid
        where d.classid = 'pg_proc'::regclass and d.objid = p.oid and d.deptype = 'e'
      )
    )
    from pg_proc p join pg_language l on l.oid = p.prolang
    where p.pronamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
  ),
  'relations', array(
    select json_build_object(
      'oid', c.oid::int8, 'name', c.relname, 'foreign', c.relkind = 'f', 'row_security', c.relrowsecurity,
      'view', case c.relkind when 'v' then pg_get_viewdef(c.oid) else '' end,
      'on_write', concat_ws(' ',
        (select string_agg(pg_get_triggerdef(oid), ' ') from pg_trigger
          where tgrelid = c.oid and not tgisinternal and tgenabled <> 'D'),
        (select string_agg(pg_get_expr(adbin, adrelid), ' ') from pg_attrdef where adrelid = c.oid),
        (select string_agg(pg_get_constraintdef(oid), ' ') from pg_constraint where conrelid = c.oid and contype = 'c'),
        (select string_agg(pg_get_ruledef(oid), ' ') from pg_rewrite where ev_class = c.oid and ev_type <> '1')
      ),
      -- What still runs on a write when session_replication_role is replica.
      'on_quiet_write', concat_ws(' ',
        (select string_agg(pg_get_triggerdef(oid), ' ') from pg_trigger where tgrelid = c.oid and tgenabled in ('A', 'R')),
        (select string_agg(pg_get_expr(adbin, adrelid), ' ') from pg_attrdef where adrelid = c.oid),
        (select string_agg(pg_get_constraintdef(oid), ' ') from pg_constraint where conrelid = c.oid and contype = 'c'),
        (select string_agg(pg_get_ruledef(oid), ' ') from pg_rewrite where ev_class = c.oid and ev_enabled in ('A', 'R'))
      ),
      'parts', array(select inhrelid::int8 from pg_inherits where inhparent = c.oid),
      'cascades', array(
        select conrelid::int8 from pg_constraint
        where confrelid = c.oid and (confdeltype in ('c', 'n', 'd') or confupdtype in ('c', 'n', 'd'))
      ),
      'policies', array(
        select json_build_object(
          'name', polname, 'command', polcmd, 'permissive', polpermissive,
          'roles', array(
            select api from unnest(array['anon', 'authenticated']) api
            where exists (select from unnest(polroles) grantee where grantee = 0 or pg_has_role(api, grantee, 'usage'))
          ),
          'using', pg_get_expr(polqual, polrelid), 'check', pg_get_expr(polwithcheck, polrelid)
        )
        from pg_policy where polrelid = c.oid order by polname
      )
    )
    from pg_class c
    where c.relkind in ('r', 'p', 'v', 'm', 'f')
      and c.relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
  )
)
