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
  - reason: Whoever may save the client may also write its addresses.
    mutants:
      - 'through-a-view: function private.box_to_rows: drop `security definer`'
  - reason: The table is written only through the view, whose trigger checks both clients.
    mutants:
      - 'through-a-view: policy "with the client" on private.recipients: add `with check (true)`'
  - reason: This instance has no locked clients, so whoever may edit can see only clients that they may change.
    mutants:
      - 'reference: policy "change as the box" on client_emails: add `with check (true)`'
