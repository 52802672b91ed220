<%# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data %>
<%# Replaces `table` with a view of a narrower copy. `slip` names a decoy's mistake. %>
<% set slip = slip | default("") %>
<% set t = table.name %>
<% set names = table.stored | map(attribute="name") | join(", ") %>
<% macro encoded(words=true) %>
<% for c in table.stored %><%= c.encode.format("new." ~ c.name) if words or "word_id" not in c.encode else "(select id from private.words where word = new." ~ c.name ~ "::text)" %><%= "" if loop.last else ", " %><% endfor %>
<% endmacro %>
<% if slip != "no lock" %>
lock table <%= t %>;
<% endif %>
<% for c in table.stored if "word_id" in c.encode %>
select private.word_id(word) from (select distinct <%= c.name %>::text from <%= t %> order by 1) words (word);
<% endfor %>
create table private.<%= t %> (
<% for c in table.stored %>
  <%= c.name %> <%= c.stored_type %><%= "" if c.is_derived else " not null" %><%= " check (" ~ c.check ~ ")" if c.check and c.stored_type != "bytea" else "" %><%= "" if loop.last else "," %>
<% endfor %>
);
insert into private.<%= t %> select <%= encoded(false) %> from <%= t %> new order by new.id;
alter table private.<%= t %> add primary key (id) with (fillfactor = <%= fill | default(90) %>), add foreign key (shop_id) references shops;
<% for c in table.stored if c.is_unique %>
create unique index on private.<%= t %> (<%= c.name %>);
<% endfor %>
<% if table.is_found_by_number %>
create index on private.<%= t %> (parcel_no);
<% endif %>
alter table private.<%= t %> enable row level security;
create policy "Own rows" on private.<%= t %> to authenticated using (shop_id in (select id from shops));

create sequence private.<%= t %>_ids;
select setval('private.<%= t %>_ids', nextval('<%= t %>_id_seq'));
drop table <%= t %>;
create view <%= t %> <%= "" if slip == "owner's rights" else "with (security_invoker)" %> as
select <% for c in table.stored %><%= c.decode.format("stored." ~ c.name) %> as <%= c.name %><%= "" if loop.last else ", " %><% endfor %>

from private.<%= t %> stored;
alter view <%= t %> alter id set default nextval('private.<%= t %>_ids');
revoke all on <%= t %> from anon, authenticated;
grant select, insert on <%= t %>, private.<%= t %> to authenticated;
grant all on private.<%= t %> to service_role;
grant usage on private.<%= t %>_ids to authenticated, service_role;

create function private.save_<%= t %>() returns trigger language plpgsql set search_path = '' as $$
declare
  latest public.<%= t %>;
begin
<% if slip != "writes back" %>
  if tg_op = 'UPDATE' then
    -- The row was read before any wait, so the columns that this request leaves alone are read again.
    perform from private.<%= t %> where id = old.id for no key update;
    select * into latest from public.<%= t %> where id = old.id;
    if not found then return null; end if;
    new := jsonb_populate_record(new, (
      select jsonb_object_agg(key, value) from jsonb_each(to_jsonb(latest))
      where (to_jsonb(new) -> key)::text = (to_jsonb(old) -> key)::text and value::text <> (to_jsonb(old) -> key)::text
    ));
  end if;
<% endif %>
<% for c in table.stored if c.is_derived %>
  if new.<%= c.name %> is null then
    raise not_null_violation using message = '<%= c.name %> is required';
  end if;
<% if slip == "always derives" %>
  new.<%= c.name %> := <%= c.decode.format("null").replace("parcel_no", "new.parcel_no") %>;
<% endif %>
<% endfor %>
  if tg_op = 'INSERT' then
    insert into private.<%= t %> values (<%= encoded() %>);
  else
    update private.<%= t %> set (<%= names %>) = (<%= encoded() %>) where id = old.id;
  end if;
  return new;
end $$;
create trigger save instead of insert or update on <%= t %> for each row execute function private.save_<%= t %>();
analyze private.<%= t %>, private.words;
