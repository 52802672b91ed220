update auth.users
set raw_app_meta_data = coalesce(raw_app_meta_data, jsonb_build_object()) || jsonb_build_object({key}, raw_user_meta_data -> {key})
where raw_user_meta_data -> {key} is not null and raw_app_meta_data -> {key} is null
  and not exists (select from pg_policies where concat(qual, with_check) ~ {is_read})
  and not exists (select from pg_proc where prosrc ~ {is_read});
