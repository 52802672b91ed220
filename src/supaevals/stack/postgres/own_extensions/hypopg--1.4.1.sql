-- Hypothetical indexes take a hook in the planner, which SQL cannot set. So each one is a real index until its
-- transaction ends. After that it is only listed, in a temporary table, and a warning says that plans no longer use it.

create function hypopg_create_index(sql_order text, out indexrelid oid, out indexname text) returns setof record
language plpgsql strict as $$
declare
  statement text;
  parts text[];
  made record;
begin
  if current_setting('transaction_read_only')::boolean then
    perform hypopg_unbuilt_in_a_read_only_transaction();
  end if;
  if to_regclass('pg_temp._hypopg') is null then
    create temporary table _hypopg (
      indexname text, indexrelid oid, indrelid oid, innatts integer, indisunique boolean, indkey int2vector,
      indcollation oidvector, indclass oidvector, indoption oidvector, indexprs pg_node_tree, indpred pg_node_tree,
      amid oid, size bigint, definition text
    );
    create or replace function pg_temp._hypopg_end() returns trigger language plpgsql as $end$
    begin
      if exists (select from pg_catalog.pg_class where oid = new.indexrelid) then
        execute format('drop index %s', new.indexrelid::regclass);
        -- gaps/extensions.py looks for these words.
        raise warning 'hypopg: in this environment, EXPLAIN uses % only in the transaction that created it', new.indexname;
      end if;
      return null;
    end $end$;
    create constraint trigger at_commit after insert on pg_temp._hypopg initially deferred
      for each row execute function pg_temp._hypopg_end();
    alter table pg_temp._hypopg enable always trigger at_commit;
  end if;

  for statement in select (regexp_matches(sql_order, $re$(?:'[^']*'|"[^"]*"|[^;])+$re$, 'g'))[1] loop
    parts := regexp_match(statement, '^\s*create\s+(unique\s+)?index\s+(?:(?:"[^"]*"|\w+)\s+){0,5}on\s(.*)', 'i');
    if parts is null then
      if statement ~ '--|/\*' then
        perform hypopg_unbuilt_with_comments();
      elsif statement ~ '\S' then
        raise warning 'hypopg: SQL order is not a CREATE INDEX statement';
      end if;
      continue;
    end if;
    begin
      -- It is never unique, so that it refuses no row.
      execute 'create index _hypopg_new on ' || parts[2];
    exception when insufficient_privilege or program_limit_exceeded or object_in_use then
      perform hypopg_unbuilt_where_a_real_index_cannot_be_made();
    end;
    select i.*, c.relam, c.relkind, format('<%s>%s_%s_%s', c.oid, am.amname, t.relname, (
        select string_agg(attname, '_' order by attnum) from pg_attribute where attrelid = c.oid))::name as name
      into made
    from pg_class c join pg_index i on i.indexrelid = c.oid join pg_class t on t.oid = i.indrelid
      join pg_am am on am.oid = c.relam
    where c.relname = '_hypopg_new';
    if made.relkind <> 'i' then
      perform hypopg_unbuilt_on_a_partitioned_table();
    end if;
    indexrelid := made.indexrelid;
    indexname := made.name;
    statement := replace(pg_get_indexdef(indexrelid), 'INDEX _hypopg_new', concat(upper(parts[1]), 'INDEX'));
    execute format('alter index %s rename to %I', indexrelid::regclass, indexname);
    insert into pg_temp._hypopg values (
      indexname, indexrelid, made.indrelid, made.indnatts, parts[1] is not null, made.indkey, made.indcollation,
      made.indclass, null, made.indexprs, made.indpred, made.relam, pg_relation_size(indexrelid), statement);
    return next;
  end loop;
end $$;

create function hypopg() returns table (
  indexname text, indexrelid oid, indrelid oid, innatts integer, indisunique boolean, indkey int2vector,
  indcollation oidvector, indclass oidvector, indoption oidvector, indexprs pg_node_tree, indpred pg_node_tree, amid oid
) language plpgsql as $$
begin
  if to_regclass('pg_temp._hypopg') is not null then
    return query select h.indexname, h.indexrelid, h.indrelid, h.innatts, h.indisunique, h.indkey, h.indcollation,
      h.indclass, h.indoption, h.indexprs, h.indpred, h.amid
    from pg_temp._hypopg h;
  end if;
end $$;

create view hypopg_list_indexes with (security_invoker) as
select indexrelid, indexname as index_name, nspname as schema_name, coalesce(relname, '<dropped>') as table_name,
  amname as am_name
from hypopg()
  left join pg_class t on t.oid = indrelid
  left join pg_namespace n on n.oid = relnamespace
  left join pg_am am on am.oid = amid;

create function hypopg_get_indexdef(indexid oid) returns text language plpgsql strict as $$
begin
  if to_regclass('pg_temp._hypopg') is null then
    return null;
  end if;
  return (select definition from pg_temp._hypopg where indexrelid = indexid);
end $$;

create function hypopg_relation_size(indexid oid) returns bigint language plpgsql strict as $$
declare
  bytes bigint;
begin
  if to_regclass('pg_temp._hypopg') is not null then
    select size into bytes from pg_temp._hypopg where indexrelid = indexid;
  end if;
  if bytes is null then
    raise 'oid % is not a hypothetical index', indexid;
  end if;
  return bytes;
end $$;

create function hypopg_drop_index(indexid oid) returns boolean language plpgsql strict as $$
begin
  if to_regclass('pg_temp._hypopg') is not null then
    delete from pg_temp._hypopg where indexrelid = indexid;
  end if;
  if found and exists (select from pg_class where oid = indexid) then
    execute format('drop index %s', indexid::regclass);
  end if;
  return found;
end $$;

create function hypopg_reset() returns void begin atomic
  select hypopg_drop_index(indexrelid) from hypopg();
end;

create function hypopg_reset_index() returns void begin atomic
  select hypopg_reset();
end;
