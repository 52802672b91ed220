-- pgjwt's functions: tokens that are signed with HS256, HS384 or HS512.

create function url_encode(data bytea) returns text language sql immutable
as $$ select translate(encode(data, 'base64'), e'+/=\n', '-_') $$;

create function url_decode(data text) returns bytea language sql immutable
as $$ select decode(rpad(translate(data, '-_', '+/'), (length(data) + 3) / 4 * 4, '='), 'base64') $$;

create function algorithm_sign(signables text, secret text, algorithm text) returns text language sql immutable as $$
  select @extschema@.url_encode(@extschema:pgcrypto@.hmac(
    signables, secret, case when algorithm in ('HS256', 'HS384', 'HS512') then 'sha' || right(algorithm, 3) else '' end))
$$;

create function sign(payload json, secret text, algorithm text default 'HS256') returns text language sql immutable as $$
  select signed || '.' || @extschema@.algorithm_sign(signed, secret, algorithm)
  from (values (
    @extschema@.url_encode(convert_to('{"alg":"' || algorithm || '","typ":"JWT"}', 'utf8'))
    || '.' || @extschema@.url_encode(convert_to(payload::text, 'utf8'))
  )) parts (signed)
$$;

create function try_cast_double(inp text) returns double precision language sql immutable
as $$ select case when pg_input_is_valid(inp, 'float8') then inp::float8 end $$;

create function verify(token text, secret text, algorithm text default 'HS256')
returns table (header json, payload json, valid boolean) language sql stable as $$
  select head, claims,
    split_part(token, '.', 3)
      = @extschema@.algorithm_sign(split_part(token, '.', 1) || '.' || split_part(token, '.', 2), secret, algorithm)
    and coalesce(to_timestamp(@extschema@.try_cast_double(claims ->> 'nbf')) <= now(), true)
    and coalesce(now() < to_timestamp(@extschema@.try_cast_double(claims ->> 'exp')), true)
  from (values (
    convert_from(@extschema@.url_decode(split_part(token, '.', 1)), 'utf8')::json,
    convert_from(@extschema@.url_decode(split_part(token, '.', 2)), 'utf8')::json
  )) parts (head, claims)
$$;
