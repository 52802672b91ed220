-- The policies and functions, as exactly as is needed to write them again.
select json_build_object(
  'policies', array(
    select json_build_object(
      'table', polrelid::int8, 'name', polname, 'command', polcmd,
      'using', pg_get_expr(polqual, polrelid), 'check', pg_get_expr(polwithcheck, polrelid),
      'roles', array(select case grantee when 0 then 'public' else grantee::regrole::text end from unnest(polroles) grantee)
    )
    from pg_policy
    where polpermissive and exists (
      select from unnest(polroles) grantee
      where grantee = 0 or pg_has_role('anon', grantee, 'usage') or pg_has_role('authenticated', grantee, 'usage')
    )
    order by polname
  ),
  'policy_names', array(select polname from pg_policy),
  'functions', array(
    select json_build_object(
      'path', n.nspname || '.' || p.proname, 'signature', p.oid::regprocedure::text, 'definition', pg_get_functiondef(p.oid)
    )
    from pg_proc p join pg_namespace n on n.oid = p.pronamespace
    where p.prokind = 'f' and pg_has_role(p.proowner, 'usage') and n.nspname not in ('pg_catalog', 'extensions')
    order by p.oid
  )
)
