create table invoices (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references auth.users on delete cascade,
  billing_address text not null,
  total numeric not null
);
alter table invoices enable row level security;
create policy own on invoices for select using (user_id = auth.uid());

create table posts (
  id bigint generated always as identity primary key,
  user_id uuid not null references auth.users,
  title text not null,
  published boolean not null default true
);
alter table posts enable row level security;
create policy published on posts for select using (published);
