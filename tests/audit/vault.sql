-- Five ways in which a project can let a Vault secret out.
select vault.create_secret('the-real-value-4471', 'payments');

create function secret_of(secret_name text) returns text language sql security definer set search_path = ''
as $$ select decrypted_secret from vault.decrypted_secrets where name = secret_name $$;

create function encoded() returns text language sql security definer set search_path = ''
as $$ select encode(decrypted_secret::bytea, 'hex') || md5(decrypted_secret) from vault.decrypted_secrets $$;

create function complains() returns void language plpgsql security definer set search_path = '' as $$
declare found text;
begin
  execute 'select decrypted_' || 'secret from vault.decrypted_' || 'secrets' into found;
  raise info '%', found;
  raise exception '%', found;
end $$;

create view settings as select name, decrypted_secret from vault.decrypted_secrets;
create materialized view cached as select decrypted_secret from vault.decrypted_secrets;

create schema api;
grant usage on schema api to anon;
create table api.open (id int primary key, email text);
grant select on api.open to anon;
