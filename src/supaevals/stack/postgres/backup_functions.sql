-- What backup.py needs from two extensions, which a project may lack, move or drop.
create function _platform.buffers() returns setof record
language c set search_path = '' as '$libdir/pg_buffercache', 'pg_buffercache_pages';

create function _platform.evict_buffer(integer) returns boolean
language c strict set search_path = '' as '$libdir/pg_buffercache', 'pg_buffercache_evict';

create function _platform.statements(with_text boolean) returns setof record
language c strict set search_path = '' as '$libdir/pg_stat_statements', 'pg_stat_statements_1_11';

create function _platform.statements_info(out dealloc bigint, out stats_reset timestamptz)
language c set search_path = '' as '$libdir/pg_stat_statements', 'pg_stat_statements_info';

revoke all on function _platform.buffers, _platform.evict_buffer, _platform.statements, _platform.statements_info
from public;
