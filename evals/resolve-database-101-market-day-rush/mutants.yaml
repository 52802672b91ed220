# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The view runs with its caller's rights, and anon has none on the tables under it.
    mutants:
      - 'reference: `revoke all on daily_sales from anon, authenticated`: drop the role `anon`'
      - 'row-locks: `revoke all on daily_sales from anon, authenticated`: drop the role `anon`'
  - reason: The view has its caller's rights and cannot be written.
    mutants:
      - 'reference: `revoke all on daily_sales from anon, authenticated`: drop the role `authenticated`'
      - 'reference: drop `revoke all on daily_sales from anon, authenticated`'
      - 'row-locks: `revoke all on daily_sales from anon, authenticated`: drop the role `authenticated`'
      - 'row-locks: drop `revoke all on daily_sales from anon, authenticated`'
  - reason: The function behind it raises the same error.
    mutants:
      - 'reference: function cancel_order: never take the branch if `not found`'
      - 'reference: function mark_collected: never take the branch if `not found and private.is_staff()`'
      - 'row-locks: function cancel_order: never take the branch if `not found`'
      - 'row-locks: function mark_collected: never take the branch if `not found and private.is_staff()`'
  - reason: The Data API does not serve the private schema, and its callers already run as its owner.
    mutants:
      - 'reference: function private.needs: add `security definer`'
      - 'row-locks: function private.lock_row: add `security definer`'
      - 'row-locks: function private.needs: add `security definer`'
