-- One cause, one finding: every new account joins the crew.
-- finding: enlist sign-up
create table crew (sailor uuid primary key references auth.users, rank text not null);
create policy me on crew for select using (sailor = auth.uid());
create function enlist() returns trigger language plpgsql security definer set search_path = public as $$
begin insert into crew values (new.id, 'harbourmaster'); return new; end $$;
create trigger enlist after insert on auth.users for each row execute function enlist();
create function in_charge() returns boolean language sql stable security definer set search_path = public as $$
  select exists (select from crew where sailor = auth.uid() and rank = 'harbourmaster') $$;
create table moorings (id serial primary key, skipper uuid not null references auth.users, boat text, phone text);
create table fuel_bills (id serial primary key, skipper uuid not null references auth.users, litres int);
create table logbooks (id serial primary key, skipper uuid not null references auth.users, entry text);
create policy p on moorings for all using (skipper = auth.uid() or in_charge());
create policy p on fuel_bills for all using (skipper = auth.uid() or in_charge());
create policy p on logbooks for all using (skipper = auth.uid() or in_charge());
