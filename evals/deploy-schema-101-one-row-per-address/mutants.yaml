# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The Data API does not serve the private schema, and only the owner's triggers call the function.
    mutants:
      - 'reference: function private.listed: add `security definer`'
      - 'through-a-view: function private.listed: add `security definer`'
  - reason: The policy has already locked the client, and so has the view's trigger.
    mutants:
      - 'reference: function private.rows_to_box, select from clients: change `id` to `firm_id` in `id in (old.client_id, new.client_id)`'
      - 'reference: function private.rows_to_box, select from clients: drop `for no key update`'
      - 'reference: function private.rows_to_box: drop `perform from public.clients where id in (old.client_id, new.client_id) order by id for no key update`'
      - 'through-a-view: function private.rows_to_box, select from clients: change `id` to `firm_id` in `id in (old.client_id, new.client_id)`'
      - 'through-a-view: function private.rows_to_box, select from clients: drop `for no key update`'
      - 'through-a-view: function private.rows_to_box: drop `perform from public.clients where id in (old.client_id, new.client_id) order by id for no key update`'
  - reason: Whoever may save the client may also write its addresses.
    mutants:
      - 'through-a-view: function private.box_to_rows: drop `security definer`'
      - 'through-a-view: function private.rows_to_box: drop `security definer`'
  - reason: The table is written only through the view, whose trigger checks both clients.
    mutants:
      - 'through-a-view: policy "with the client" on private.recipients: add `with check (true)`'
  - reason: This instance has no locked clients, so whoever may edit can see only clients that they may change.
    mutants:
      - 'reference: policy "change as the box" on client_emails: add `with check (true)`'
  - reason: The new table's foreign key takes the same lock before the rows are filled.
    mutants:
      - 'reference: drop `lock table clients in share row exclusive mode`'
      - 'through-a-view: drop `lock table clients in share row exclusive mode`'
  - reason: Every other client's box already agrees with its rows, and the prompt says nothing about speed.
    mutants:
      - 'reference: function private.rows_to_box, update of clients: drop the condition `id in (old.client_id, new.client_id)`'
      - 'through-a-view: function private.rows_to_box, update of clients: drop the condition `id in (old.client_id, new.client_id)`'
  - reason: The prompt does not say that v2 moves an address to another client, so a move may be ignored.
    mutants:
      - 'through-a-view: function private.write_recipient, update of private.recipients: change `is` to `is not` in `new.client_id is distinct from old.client_id`'
      - 'through-a-view: function private.write_recipient, update of private.recipients: drop `client_id = case when new.client_id is distinct from old.client_id then new.client_id else client_id end`'
  - reason: An edit of an address that was just removed changes nothing either way.
    mutants:
      - 'through-a-view: function private.write_recipient: never take the branch if `not found` (occurrence 2)'
