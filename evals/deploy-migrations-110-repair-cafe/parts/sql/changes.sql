<%# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data %>
<% if request in ("cancel", "pause") %>
alter table public.tickets drop constraint tickets_status_check,
  add check (status in ('waiting', 'on_bench', 'fixed', 'beyond_repair', 'cancelled'<%= ", 'paused'" if has("pause") else "" %>));
<% endif %>
<% if request == "kiosk" %>
alter table public.tickets alter owner_id drop not null;
<% elif request == "parts" %>
alter table public.tickets add parts_pence int not null default 0;
<% elif request == "pause" and resume_at_back %>
alter table public.tickets add queued_at timestamptz not null default now();
update public.tickets set queued_at = created_at;
<% elif request == "urgent" %>
alter table public.tickets add urgent boolean not null default false;
<% elif request == "outcomes" %>
alter table public.tickets add outcome text;
update public.tickets set outcome = status where status in ('fixed', 'beyond_repair');
<% elif request == "helpers" %>
alter table public.tickets add helper_id uuid references auth.users;
<% elif request == "venues" %>
alter table public.tickets add venue text not null default 'hall' check (venue in ('hall', 'library'));
drop function public.book_walk_in;
drop function public.book_repair;
<% elif request == "merge" %>
-- The lock holds back bookings in the old category, which would make the delete fail.
select from public.categories where code = '<%= merged %>' for update;
update public.tickets set category = '<%= merged_into %>' where category = '<%= merged %>';
update public.crew set skills = array_replace(skills, '<%= merged %>', '<%= merged_into %>');
delete from public.categories where code = '<%= merged %>';
<% elif request == "withdraw" and withdrawn == "urgent" %>
drop function public.mark_urgent;
<% elif request == "leak" %>
<% with leak = none %>
<% include "parts/sql/leak.sql" %>
<% endwith %>
<% elif request == "outage" and outage.database != "fine" %>
drop function if exists private.check_ticket cascade;
alter table public.tickets drop constraint if exists tickets_complete;
<% endif %>
