-- The types and functions of pgsql-http. The stack process sends the requests (see jobs/http.py).
-- This runs as the superuser at the request of postgres, so it resolves no name in a user's schema.
set local search_path = pg_catalog, pg_temp;

create domain @extschema@.http_method as text;
create domain @extschema@.content_type as text check (value ~ '^\S+/\S+');
create type @extschema@.http_header as (field varchar, value varchar);
create type @extschema@.http_response as (
  status integer, content_type varchar, headers @extschema@.http_header[], content varchar);
create type @extschema@.http_request as (
  method @extschema@.http_method, uri varchar, headers @extschema@.http_header[], content_type varchar, content varchar);

create function _platform.http_option_names() returns text[] immutable
return string_to_array(
  'cainfo timeout timeout_ms connecttimeout connecttimeout_ms useragent userpwd ipresolve sslcerttype proxy proxyport '
  'proxyusername proxypassword tlsauth_username tlsauth_password tlsauth_type dns_servers tcp_keepalive tcp_keepidle '
  'ssl_verifyhost ssl_verifypeer sslcert sslkey pre_proxy proxy_cainfo proxy_tlsauth_username proxy_tlsauth_password '
  'proxy_tlsauth_type', ' ');

create function @extschema@.http_list_curlopt() returns table (curlopt text, value text)
begin atomic
  select upper('curlopt_' || name), setting
  from unnest(_platform.http_option_names()) name, current_setting('http.curlopt_' || name, true) setting
  where setting <> '';
end;

create function @extschema@.http_reset_curlopt() returns boolean
return (select count(set_config('http.' || lower(curlopt), '', false)) >= 0 from @extschema@.http_list_curlopt());

create function _platform.http_set_option(curlopt text, value text, names text[]) returns boolean
language plpgsql strict set search_path = pg_catalog, pg_temp as $$
begin
  if not coalesce(substring(lower(curlopt) from '^curlopt_(.*)') = any (names), false) then
    raise internal_error using message = format('curl option %L is not available for run-time configuration', curlopt);
  end if;
  perform set_config('http.' || lower(curlopt), value, false);
  return true;
end $$;

create function @extschema@.http_set_curlopt(curlopt varchar, value varchar) returns boolean
return coalesce(_platform.http_set_option(curlopt, value, _platform.http_option_names()), false);

-- Writes the request to a file, names it on the stack process's pipe, and waits for the file with the answer.
create function _platform.http_exchange(request jsonb, options jsonb) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  pipe constant text := '/run/postgres/http.pipe';
  id constant text := replace(gen_random_uuid()::text, '-', '');
  files constant text := '/run/postgres/http-' || id;
  flaw constant text := case
    when request is null then 'An http_request must be provided'
    when request ->> 'uri' is null then 'http_request.uri is NULL'
    when request ->> 'method' is null then 'http_request.method is NULL'
    when request ->> 'content' is null and upper(request ->> 'method') in ('POST', 'PUT')
      then 'http_request.content is NULL'
    when request ->> 'content' is not null and request ->> 'content_type' is null
      then 'http_request.content_type is NULL'
    when octet_length(request::text) + octet_length(options::text) > 20 << 20 then 'Maximum file size exceeded'
    when (pg_stat_file(pipe, true)).size is null then 'HTTP requests cannot be sent from a shadow database' end;
  answer jsonb;
begin
  if flaw is not null then
    raise internal_error using message = flaw;
  end if;
  request := request || jsonb_build_object('options', options, 'user_agent', version());
  execute format('copy (select %L) to %L', encode(convert_to(request::text, 'utf8'), 'hex'), files || '.request');
  execute format('copy (select %L) to %L', 'send ' || id, pipe);
  while answer is null loop
    perform pg_sleep(0.003);
    answer := pg_read_file(files || '.response', true);
  end loop;
  execute format('copy (select %L) to %L', 'done ' || id, pipe);
  if answer ? 'error' then
    raise internal_error using message = answer ->> 'error';
  end if;
  return answer;
end $$;

create function @extschema@.http(request @extschema@.http_request) returns @extschema@.http_response
return jsonb_populate_record(null::@extschema@.http_response, _platform.http_exchange(
  to_jsonb(request),
  jsonb_strip_nulls(jsonb_build_object('CURLOPT_TIMEOUT_MS', nullif(current_setting('http.timeout_msec', true), '')))
    || coalesce((select jsonb_object_agg(curlopt, value) from @extschema@.http_list_curlopt()), '{}')));

create function @extschema@.http_header(field varchar, value varchar) returns @extschema@.http_header
return row(field, value)::@extschema@.http_header;

create function @extschema@.text_to_bytea(data text) returns bytea immutable strict return convert_to(data, 'utf8');
create function @extschema@.bytea_to_text(data bytea) returns text immutable strict return convert_from(data, 'utf8');

create function @extschema@.urlencode(string bytea) returns text immutable strict
return (
  select coalesce(string_agg(
    case when byte = 32 then '+'
      when chr(greatest(byte, 1)) ~ '[A-Za-z0-9._~-]' collate "C" then chr(byte)
      else '%' || upper(lpad(to_hex(byte), 2, '0')) end,
    '' order by place), '')
  from generate_series(0, length(string) - 1) place, get_byte(string, place) byte);

create function @extschema@.urlencode(string varchar) returns text immutable strict
return @extschema@.urlencode(convert_to(string, 'utf8'));

create function @extschema@.urlencode(data jsonb) returns text immutable strict
return (
  select string_agg(
    @extschema@.urlencode(key::varchar) || '=' || @extschema@.urlencode(coalesce(
      case jsonb_typeof(value) when 'number' then trim_scale(value::numeric)::text else value #>> '{}' end, '')::varchar),
    '&' order by place)
  from jsonb_each(data) with ordinality as fields (key, value, place)
  where key <> '' and jsonb_typeof(value) not in ('object', 'array'));

create function _platform.http_send(method text, uri varchar, content varchar, content_type varchar)
returns @extschema@.http_response
return @extschema@.http(row(method, uri, null, content_type, content)::@extschema@.http_request);

create function @extschema@.http_head(uri varchar) returns @extschema@.http_response
return _platform.http_send('HEAD', uri, null, null);

create function @extschema@.http_get(uri varchar) returns @extschema@.http_response
return _platform.http_send('GET', uri, null, null);

create function @extschema@.http_get(uri varchar, data jsonb) returns @extschema@.http_response
return _platform.http_send('GET', uri::text || '?' || @extschema@.urlencode(data), null, null);

create function @extschema@.http_post(uri varchar, content varchar, content_type varchar)
returns @extschema@.http_response
return _platform.http_send('POST', uri, content, content_type);

create function @extschema@.http_post(uri varchar, data jsonb) returns @extschema@.http_response
return _platform.http_send('POST', uri, @extschema@.urlencode(data), 'application/x-www-form-urlencoded');

create function @extschema@.http_put(uri varchar, content varchar, content_type varchar)
returns @extschema@.http_response
return _platform.http_send('PUT', uri, content, content_type);

create function @extschema@.http_patch(uri varchar, content varchar, content_type varchar)
returns @extschema@.http_response
return _platform.http_send('PATCH', uri, content, content_type);

create function @extschema@.http_delete(uri varchar) returns @extschema@.http_response
return _platform.http_send('DELETE', uri, null, null);

create function @extschema@.http_delete(uri varchar, content varchar, content_type varchar)
returns @extschema@.http_response
return _platform.http_send('DELETE', uri, content, content_type);
