-- The roles, schemas and default privileges of a new Supabase project. Runs as supabase_admin.

create role postgres login createdb createrole replication bypassrls;
alter database postgres owner to postgres;

create role anon nologin;
create role authenticated nologin;
create role service_role nologin bypassrls;
create role authenticator login noinherit;
grant anon, authenticated, service_role to authenticator;

create role supabase_auth_admin login noinherit createrole;
create role supabase_storage_admin login noinherit createrole;
create role supabase_realtime_admin nologin noinherit;
create role supabase_functions_admin login noinherit createrole;
create role supabase_replication_admin login replication;
create role supabase_read_only_user login bypassrls;
create role dashboard_user nologin createdb createrole replication;
create role pgbouncer login;
grant authenticator to supabase_storage_admin;
grant pg_read_all_data, pg_monitor to supabase_read_only_user;

-- The admin option lets postgres change these roles' settings, and reserved.sql takes back the rest.
grant anon, authenticated, service_role, authenticator to postgres with admin option;
grant pg_monitor, pg_read_all_data, pg_signal_backend to postgres with admin option;

-- Supabase has an extension that lets postgres put policies and triggers on the services' tables. Here it shares
-- their ownership instead, and guard.sql takes back the rest of what an owner could do.
grant supabase_auth_admin, supabase_storage_admin, supabase_realtime_admin to postgres with inherit true, set false;

grant set on parameter
  session_replication_role, log_lock_waits, log_min_duration_statement, log_min_messages, log_statement,
  track_io_timing, track_functions, safeupdate.enabled, plan_filter.statement_cost_limit,
  deadlock_timeout, log_duration, log_min_error_statement, log_parameter_max_length, log_replication_commands,
  log_temp_files, wal_compression,
  pg_stat_statements.track, pg_stat_statements.track_planning, pg_stat_statements.track_utility,
  auto_explain.log_analyze, auto_explain.log_buffers, auto_explain.log_format, auto_explain.log_level,
  auto_explain.log_parameter_max_length, auto_explain.log_settings, auto_explain.log_timing, auto_explain.log_triggers,
  auto_explain.log_verbose, auto_explain.log_wal, auto_explain.sample_rate,
  auto_explain.log_min_duration, auto_explain.log_nested_statements, pg_net.batch_size, pg_net.ttl,
  pgaudit.log, pgaudit.log_catalog, pgaudit.log_client, pgaudit.log_level, pgaudit.log_relation, pgaudit.log_rows,
  pgaudit.log_statement, pgaudit.log_statement_once, pgaudit.role,
  pgrst.db_aggregates_enabled, pgrst.db_anon_role, pgrst.db_extra_search_path, pgrst.db_hoisted_tx_settings,
  pgrst.db_max_rows, pgrst.db_plan_enabled, pgrst.db_pre_config, pgrst.db_pre_request, pgrst.db_root_spec,
  pgrst.db_schemas, pgrst.db_tx_end, pgrst.openapi_mode, pgrst.server_timing_enabled,
  pgrst.db_prepared_statements, pgrst.db_use_legacy_gucs
  to postgres;

-- Any role may set this already. The grant keeps postgres from dropping these roles, as it cannot revoke it.
grant set on parameter application_name to anon, authenticated, service_role, authenticator;

-- Supabase allows those through an extension, so its catalog lists none, and the CLI warns in every diff of any that
-- it finds. Postgres itself opens the catalog by its OID.
set allow_system_table_mods = on;
alter table pg_catalog.pg_parameter_acl rename to pg_parameter_acl_in_force;
create view pg_catalog.pg_parameter_acl as select * from pg_catalog.pg_parameter_acl_in_force where false;
grant select on pg_catalog.pg_parameter_acl to public;
reset allow_system_table_mods;

alter role anon set statement_timeout = '3s';
alter role authenticated set statement_timeout = '8s';
alter role authenticator set statement_timeout = '8s';
alter role authenticator set lock_timeout = '8s';
alter role postgres set search_path = "$user", public, extensions;
alter role supabase_auth_admin set search_path = auth;
alter role supabase_auth_admin set idle_in_transaction_session_timeout = '60s';
alter role supabase_storage_admin set search_path = storage;
alter role supabase_read_only_user set default_transaction_read_only = on;
-- The superuser resolves no name in a schema that users can write to, and keeps out of their statistics.
alter role supabase_admin set search_path = pg_catalog;
alter role supabase_admin set pg_stat_statements.track = none;

create schema extensions authorization postgres;
create extension pgcrypto with schema extensions;
create extension pg_stat_statements with schema extensions;
grant all on all routines in schema extensions to postgres with grant option;

create schema graphql_public;
grant usage on schema public, extensions, graphql_public to postgres, anon, authenticated, service_role;

alter default privileges for role postgres, supabase_admin in schema public
  grant all on tables to postgres, anon, authenticated, service_role;
alter default privileges for role postgres, supabase_admin in schema public
  grant all on functions to postgres, anon, authenticated, service_role;
alter default privileges for role postgres, supabase_admin in schema public
  grant all on sequences to postgres, anon, authenticated, service_role;

create publication supabase_realtime;
alter publication supabase_realtime owner to postgres;

-- The stack's own bookkeeping.
create schema _platform;
