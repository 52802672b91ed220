-- JSON Schema validation, for drafts 4 to 2020-12. A schema that this cannot judge is never guessed at: a call of a
-- function named `unbuilt` fails, which counts as a gap (see gaps/extensions.toml).

-- Follows a `$ref` within the schema.
create function _jsonschema_target(root jsonb, ref text) returns jsonb
language plpgsql immutable parallel safe as $$
declare
  fragment text := substring(ref from '#(.*)');
  target jsonb;
begin
  if split_part(ref, '#', 1) not in ('', coalesce(root ->> '$id', ''))
    or jsonb_path_exists(root, 'strict $.**{1 to last}."$id" ? (@.type() == "string" && !(@ starts with "#"))')
  then
    perform jsonschema_unbuilt_reference_by_id(ref);
  elsif fragment ~ '^[^/]' then
    target := jsonb_path_query_first(root, 'strict $.** ? (@."$anchor" == $name || @."$dynamicAnchor" == $name || @."$id" == $id)',
      jsonb_build_object('name', fragment, 'id', '#' || fragment));
  else
    select convert_from(string_agg(
      case when part[1] ~ '^%..' then decode(right(part[1], 2), 'hex') else convert_to(part[1], 'utf8') end, ''), 'utf8')
    into fragment from regexp_matches(fragment, '%[[:xdigit:]]{2}|.', 'g') part;
    target := root #> array(
      select replace(replace(step, '~1', '/'), '~0', '~') from unnest((string_to_array(fragment, '/'))[2:]) step);
  end if;
  if target is null then
    raise 'Pointer ''%'' does not exist', fragment;
  end if;
  return target;
end $$;

-- JavaScript's patterns differ from PostgreSQL's in how they spell a word boundary, and in having Unicode classes.
create function _jsonschema_matches(value text, pattern text) returns boolean
language plpgsql immutable parallel safe as $$
begin
  if pattern ~ '\\[pP]\{|\(\?<[^=!]' then
    perform jsonschema_unbuilt_pattern(pattern);
  end if;
  return value collate "C" ~ regexp_replace(pattern, '(?<!\\)((?:\\\\)*)\\b', '\1\\y', 'g');
end $$;

create function _jsonschema_has_format(value text, format text) returns boolean
language plpgsql immutable parallel safe as $$
declare
  clock constant text := '([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)';
  label constant text := '[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?';
  atom constant text := '[a-z0-9!#$%&''*+/=?^_`{|}~-]+';
begin
  if format ~ '^(idn-|iri|uri-|regex$|(relative-)?json-pointer$)' then
    perform jsonschema_unbuilt_format(format);
  end if;
  return case format
    when 'date' then value ~ '^\d{4}-\d\d-\d\d$' and pg_input_is_valid(value, 'date')
    when 'time' then value ~* ('^' || clock || '$')
    when 'date-time' then value ~* ('^\d{4}-\d\d-\d\dt' || clock || '$') and pg_input_is_valid(left(value, 10), 'date')
    when 'email' then value ~* format('^%s(\.%1$s)*@%s(\.%2$s)*$', atom, label)
    when 'hostname' then value ~* format('^%s(\.%1$s)*$', label)
    when 'ipv4' then value ~ '^((0|[1-9]\d*)\.){3}(0|[1-9]\d*)$' and pg_input_is_valid(value, 'inet')
    when 'ipv6' then value ~ '^[^/]*:[^/]*$' and pg_input_is_valid(value, 'inet')
    when 'uri' then value ~* '^[a-z][a-z0-9+.-]*:[][a-z0-9._~:/?#@!$&''()*+,;=%-]*$'
    else true
  end;
end $$;

-- The error from a keyword that holds no further schema, or null.
create function _jsonschema_error(keyword text, schema jsonb, instance jsonb, is_old boolean) returns text
language plpgsql immutable parallel safe as $$
declare
  rule constant jsonb := schema -> keyword;
  kind constant text := jsonb_typeof(instance);
  size integer;
begin
  if keyword = 'type' then
    if not (rule ? kind or kind = 'number' and rule ? 'integer' and (instance #>> '{}')::numeric % 1 = 0) then
      return format('%s is not of type %s', instance, rule);
    end if;
  elsif keyword = 'const' and instance <> rule then
    return format('%s was expected', rule);
  elsif keyword = 'enum' then
    if instance not in (select jsonb_array_elements(rule)) then
      return format('%s is not one of %s', instance, rule);
    end if;
  elsif kind = 'number' and jsonb_typeof(rule) = 'number' then
    -- In draft 4, `exclusiveMinimum: true` modifies `minimum`.
    return instance::text || case
      when keyword = 'minimum' and instance < rule then ' is less than the minimum of '
      when keyword = 'maximum' and instance > rule then ' is greater than the maximum of '
      when (keyword = 'exclusiveMinimum' or keyword = 'minimum' and schema -> 'exclusiveMinimum' = 'true')
        and instance <= rule then ' is less than or equal to the minimum of '
      when (keyword = 'exclusiveMaximum' or keyword = 'maximum' and schema -> 'exclusiveMaximum' = 'true')
        and instance >= rule then ' is greater than or equal to the maximum of '
      when keyword = 'multipleOf' and instance::numeric % nullif(rule::numeric, 0) <> 0 then ' is not a multiple of '
    end || rule::text;
  elsif (kind, substr(keyword, 4)) in (('string', 'Length'), ('array', 'Items'), ('object', 'Properties')) then
    size := case kind
      when 'string' then length(instance #>> '{}')
      when 'array' then jsonb_array_length(instance)
      else (select count(*) from jsonb_object_keys(instance))
    end;
    if keyword like 'min%' and size < rule::numeric or keyword like 'max%' and size > rule::numeric then
      return format('%s %s than %s %s', instance,
        case
          when kind = 'string' then case when size < rule::numeric then 'is shorter' else 'is longer' end
          when size < rule::numeric then 'has less' else 'has more'
        end,
        rule, case kind when 'string' then 'characters' when 'array' then 'items' else 'properties' end);
    end if;
  elsif kind = 'string' and keyword = 'pattern' then
    if not @extschema@._jsonschema_matches(instance #>> '{}', rule #>> '{}') then
      return format('%s does not match %s', instance, rule);
    end if;
  elsif kind = 'string' and keyword = 'format' and is_old then  -- From draft 2019-09, a format is only a note.
    if not @extschema@._jsonschema_has_format(instance #>> '{}', rule #>> '{}') then
      return format('%s is not a %s', instance, rule);
    end if;
  elsif kind = 'array' and keyword = 'uniqueItems' and rule = 'true' then
    if (select count(distinct item) < count(*) from jsonb_array_elements(instance) item) then
      return format('%s has non-unique elements', instance);
    end if;
  elsif keyword in ('$dynamicRef', '$recursiveRef') then
    perform jsonschema_unbuilt_dynamic_reference();
  end if;
  return null;
end $$;

-- `seen` has the keys or positions that the schema has looked at, which the `unevaluated` keywords need.
create function _jsonschema_check(root jsonb, schema jsonb, instance jsonb, out errors text[], out seen text[])
language plpgsql immutable parallel safe as $$
declare
  kind constant text := jsonb_typeof(instance);
  is_old constant boolean := coalesce(root ->> '$schema' ~ '/draft-0[467]/', false);
  keyword text;
  rule jsonb;
  applied jsonb[] := '{}';
  part record;
  result record;
  passed integer;
begin
  errors := '{}';
  seen := '{}';
  if schema = 'false' then
    errors := array[format('False schema does not allow %s', instance)];
  end if;
  if jsonb_typeof(schema) = 'boolean' then
    return;
  elsif is_old and schema ? '$ref' then
    schema := jsonb_build_object('$ref', schema -> '$ref');
  end if;

  for keyword, rule in select * from jsonb_each(schema) loop
    if keyword = '$ref' then
      applied := applied || @extschema@._jsonschema_target(root, rule #>> '{}');
    elsif keyword = 'allOf' then
      applied := applied || array(select jsonb_array_elements(rule));
    elsif keyword in ('anyOf', 'oneOf') then
      passed := 0;
      for result in
        select checked.seen from jsonb_array_elements(rule) option, @extschema@._jsonschema_check(root, option, instance) checked
        where checked.errors = '{}'
      loop
        passed := passed + 1;
        seen := seen || result.seen;
      end loop;
      if passed = 0 or passed > 1 and keyword = 'oneOf' then
        errors := errors || format('%s is %s of the schemas listed in the %L keyword', instance,
          case passed when 0 then 'not valid under any' else 'valid under more than one' end, keyword);
      end if;
    elsif keyword = 'not' then
      if (@extschema@._jsonschema_check(root, rule, instance)).errors = '{}' then
        errors := errors || format('%s is not allowed for %s', rule, instance);
      end if;
    elsif keyword = 'if' then
      result := @extschema@._jsonschema_check(root, rule, instance);
      seen := seen || case when result.errors = '{}' then result.seen end;
      applied := applied || coalesce(schema -> case when result.errors = '{}' then 'then' else 'else' end, 'true');
    elsif kind = 'object' and keyword = 'required' then
      errors := errors || array(
        select format('%s is a required property', name) from jsonb_array_elements(rule) name
        where not instance ? (name #>> '{}'));
    elsif kind = 'object' and keyword in ('dependencies', 'dependentRequired', 'dependentSchemas') then
      applied := applied || array(
        select case jsonb_typeof(value) when 'array' then jsonb_build_object('required', value) else value end
        from jsonb_each(rule) where instance ? key);
    elsif kind = 'object' and keyword = 'propertyNames' then
      errors := errors || array(
        select unnest((@extschema@._jsonschema_check(root, rule, to_jsonb(name))).errors) from jsonb_object_keys(instance) name);
    elsif kind = 'array' and keyword = 'contains' then
      select count(*) as count, array_agg((place - 1)::text) as places into part
      from jsonb_array_elements(instance) with ordinality items (item, place)
      where (@extschema@._jsonschema_check(root, rule, item)).errors = '{}';
      seen := seen || part.places;
      if part.count < coalesce((schema -> 'minContains')::numeric, 1) or part.count > (schema -> 'maxContains')::numeric then
        errors := errors || format('None of %s are valid under the given schema', instance);
      end if;
    else
      errors := array_remove(errors || @extschema@._jsonschema_error(keyword, schema, instance, is_old), null);
    end if;
  end loop;

  foreach rule in array applied loop
    result := @extschema@._jsonschema_check(root, rule, instance);
    errors := errors || result.errors;
    seen := seen || result.seen;
  end loop;

  for part in
    select key, value from jsonb_each(case when kind = 'object' then instance end)
    union all
    select (place - 1)::text, item
    from jsonb_array_elements(case when kind = 'array' then instance end) with ordinality items (item, place)
  loop
    if kind = 'object' then
      applied := array_remove(array[schema -> 'properties' -> part.key], null);
      if schema ? 'patternProperties' then
        applied := applied || array(
          select value from jsonb_each(schema -> 'patternProperties') where @extschema@._jsonschema_matches(part.key, key));
      end if;
      rule := schema -> 'additionalProperties';
    elsif jsonb_typeof(schema -> 'items') = 'array' then
      applied := array_remove(array[schema -> 'items' -> part.key::integer], null);
      rule := schema -> 'additionalItems';
    else
      applied := array_remove(array[schema -> 'prefixItems' -> part.key::integer], null);
      rule := schema -> 'items';
    end if;
    if rule is null and part.key <> all (seen) then
      rule := schema -> case kind when 'object' then 'unevaluatedProperties' else 'unevaluatedItems' end;
    end if;
    if applied = '{}' and rule = 'false' and kind = 'object' then
      errors := errors || format('Additional properties are not allowed (%L was unexpected)', part.key);
    elsif applied = '{}' and rule is not null then
      applied := array[rule];
    end if;
    foreach rule in array applied loop
      errors := errors || (@extschema@._jsonschema_check(root, rule, part.value)).errors;
      seen := seen || part.key;
    end loop;
  end loop;
end $$;

create function jsonschema_validation_errors(schema json, instance json) returns text[]
language sql immutable strict parallel safe
as $$ select (@extschema@._jsonschema_check(schema::jsonb, schema::jsonb, instance::jsonb)).errors $$;

-- The schema below says what each keyword of a schema may hold.
create function jsonschema_is_valid(schema json) returns boolean
language sql immutable strict parallel safe as $$
  select @extschema@.jsonschema_validation_errors('{
    "type": ["object", "boolean"],
    "$defs": {"type": {"enum": ["array", "boolean", "integer", "null", "number", "object", "string"]}},
    "properties": {
      "type": {"anyOf": [{"$ref": "#/$defs/type"}, {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/type"}}]},
      "items": {"anyOf": [{"$ref": "#"}, {"type": "array", "items": {"$ref": "#"}}]},
      "required": {"type": "array", "uniqueItems": true, "items": {"type": "string"}},
      "enum": {"type": "array"},
      "uniqueItems": {"type": "boolean"},
      "multipleOf": {"type": "number", "exclusiveMinimum": 0}
    },
    "patternProperties": {
      "^(not|if|then|else|contains|propertyNames|(additional|unevaluated)(Items|Properties))$": {"$ref": "#"},
      "^((all|any|one)Of|prefixItems)$": {"type": "array", "minItems": 1, "items": {"$ref": "#"}},
      "^(properties|patternProperties|dependentSchemas|definitions|[$]defs)$": {
        "type": "object", "additionalProperties": {"$ref": "#"}
      },
      "^(min|max)(Length|Items|Properties|Contains)$": {"type": "integer", "minimum": 0},
      "^(min|max)imum$": {"type": "number"},
      "^exclusive(Min|Max)imum$": {"type": ["number", "boolean"]},
      "^(pattern|format|title|description|[$](ref|id|schema|anchor))$": {"type": "string"}
    }
  }', schema) = '{}'
$$;

create function _jsonschema_vetted(schema json) returns jsonb
language plpgsql immutable strict parallel safe as $$
begin
  if not @extschema@.jsonschema_is_valid(schema) then
    raise internal_error using message = 'Invalid schema';
  end if;
  return schema;
end $$;

create function _jsonschema_accepts(schema jsonb, instance jsonb) returns boolean
language plpgsql immutable strict parallel safe
as $$ begin return (@extschema@._jsonschema_check(schema, schema, instance)).errors = '{}'; end $$;

-- The planner inlines these two, so a constant schema is vetted once, and not for each row.
create function jsonb_matches_schema(schema json, instance jsonb) returns boolean
language sql immutable strict parallel safe
as $$ select @extschema@._jsonschema_accepts(@extschema@._jsonschema_vetted(schema), instance) $$;

create function json_matches_schema(schema json, instance json) returns boolean
language sql immutable strict parallel safe
as $$ select @extschema@.jsonb_matches_schema(schema, instance::jsonb) $$;
