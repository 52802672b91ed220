# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: Only the cron job calls it, as its owner, and no API role may execute it.
    mutants:
      - 'reference: function private.archive_orders: add `security definer`'
      - 'reference: function private.merge_addresses: add `security definer`'
      - 'triggers-in-place-of-a-key: function private.archive_orders: add `security definer`'
      - 'triggers-in-place-of-a-key: function private.merge_addresses: add `security definer`'
  - reason: Only the migration calls the function, which is in a schema that the Data API does not serve.
    mutants:
      - 'triggers-in-place-of-a-key: drop `drop function private.default_address`'
      - 'triggers-in-place-of-a-key: function private.default_address: add `security definer`'
  - reason: Only staff and our own functions set the column, and they can see every address.
    mutants:
      - 'triggers-in-place-of-a-key: function private.check_shipping: drop `security definer`'
