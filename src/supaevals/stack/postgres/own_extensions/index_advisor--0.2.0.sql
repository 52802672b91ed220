-- Suggests indexes of one column for a query. Supabase's advisor tries hypothetical indexes, which take a C library.
-- This one builds real indexes, plans the query, and rolls them back.

create function index_advisor(query text)
returns table (
  startup_cost_before jsonb, startup_cost_after jsonb, total_cost_before jsonb, total_cost_after jsonb,
  index_statements text[], errors text[]
) language plpgsql as $$
declare
  bare constant text := regexp_replace(regexp_replace(query, '/\*.*?\*/', ' ', 'g'), '--[^\n]*', ' ', 'g');
  explain constant text := 'explain (generic_plan, verbose, format json) ' || regexp_replace(bare, ';\s*$', '');
  before jsonb;
  after jsonb;
  candidate record;
  tried jsonb := '{}';
begin
  if current_setting('transaction_read_only')::boolean then
    perform index_advisor_unbuilt_in_a_read_only_transaction();
  end if;
  index_statements := '{}';
  errors := '{}';
  begin
    if explain like '%;%' then
      raise 'Query must not contain a semicolon';
    end if;
    execute explain into before;
    for candidate in
      select format('index_advisor_%s_%s', t.oid, a.attnum) as name,
        format('%s.%I USING btree (%I)', t.relnamespace::regnamespace, t.relname, a.attname) as definition
      from pg_class t join pg_attribute a on a.attrelid = t.oid and a.attnum > 0 and not a.attisdropped
      where t.relkind in ('r', 'm') and t.relpersistence = 'p' and pg_has_role(t.relowner, 'usage')
        and t.relnamespace::regnamespace::text not in ('auth', 'storage', 'realtime')
        and t.oid in (
          select to_regclass(format('%I.%I', scan ->> 'Schema', scan ->> 'Relation Name'))
          from jsonb_path_query(before, 'strict $.** ? (exists (@."Relation Name"))') scan)
        and strpos(before::text, a.attname) > 0
        and a.atttypid = any (
          '{bool, int2, int4, int8, float4, float8, numeric, text, varchar, bpchar, uuid, date, time, timestamp, timestamptz}'
          ::regtype[])
        and not exists (
          select from pg_index i
          where i.indrelid = t.oid and i.indnatts = 1 and i.indkey[0] = a.attnum and i.indpred is null)
      order by t.oid, a.attnum
    loop
      begin
        execute format('create index %I on %s', candidate.name, candidate.definition);
        tried := tried || jsonb_build_object(candidate.name, 'CREATE INDEX ON ' || candidate.definition);
      exception when program_limit_exceeded then
        null;  -- The column has a value that is too long for an index.
      end;
    end loop;
    execute explain into after;
    raise sqlstate 'UNDO0';
  exception
    when sqlstate 'UNDO0' then
      startup_cost_before := before #> '{0, Plan, Startup Cost}';
      startup_cost_after := after #> '{0, Plan, Startup Cost}';
      total_cost_before := before #> '{0, Plan, Total Cost}';
      total_cost_after := after #> '{0, Plan, Total Cost}';
      index_statements := array(select value from jsonb_each_text(tried) where strpos(after::text, key || '"') > 0);
    when others then
      errors := array[sqlerrm];
  end;
  return next;
end $$;
