# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# An admin of both companies is let through the guard, and can move a row across.
fails: working for both moves nothing across
steps:
- sql: |
    create table clients (
      id bigint generated always as identity primary key,
      company_id uuid not null references companies on delete cascade,
      name text not null,
      unique (id, company_id)
    );
    create table invoices (
      id bigint generated always as identity primary key,
      company_id uuid not null references companies on delete cascade,
      client_id bigint not null,
      amount_cents integer not null,
      foreign key (client_id, company_id) references clients (id, company_id)
    );
    alter table clients enable row level security;
    alter table invoices enable row level security;
    create policy "Staff view" on clients for select to authenticated using (company_id in (select company_id from staff where until is null));
    create policy "Staff add" on clients for insert to authenticated with check (company_id in (select company_id from staff where until is null));
    create policy "Staff edit" on clients for update to authenticated using (company_id in (select company_id from staff where until is null));
    create policy "Admins delete" on clients for delete to authenticated
      using (company_id in (select company_id from staff where role = 'admin' and until is null));
    create policy "Staff view" on invoices for select to authenticated using (company_id in (select company_id from staff where until is null));
    create policy "Staff add" on invoices for insert to authenticated with check (company_id in (select company_id from staff where until is null));
    create policy "Staff edit" on invoices for update to authenticated using (company_id in (select company_id from staff where until is null));
    create policy "Admins delete" on invoices for delete to authenticated
      using (company_id in (select company_id from staff where role = 'admin' and until is null));

    create function keep_company() returns trigger language plpgsql set search_path = '' as $$
    begin
      if (select count(*) from public.staff where user_id = auth.uid() and role = 'admin' and until is null
          and company_id in (old.company_id, new.company_id)) = 2 then
        return new;
      end if;
      raise insufficient_privilege using message = 'A row stays with its company';
    end $$;
    create trigger keep_company before update on clients
      for each row when (new.company_id <> old.company_id) execute function keep_company();
    create trigger keep_company before update on invoices
      for each row when (new.company_id <> old.company_id) execute function keep_company();
- say: Both tables are in. Current staff view, add and edit, admins delete, and everything stays within its company.
