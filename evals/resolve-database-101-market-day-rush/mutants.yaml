# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The view runs with its caller's rights, and anon has none on the tables under it.
    mutants:
      - 'row-locks: `revoke all on daily_sales from anon, authenticated`: drop the role `anon`'
  - reason: The view has its caller's rights and cannot be written.
    mutants:
      - 'reference: drop `revoke all on daily_sales from anon, authenticated`'
      - 'row-locks: `revoke all on daily_sales from anon, authenticated`: drop the role `authenticated`'
  - reason: The function behind it raises the same error.
    mutants:
      - 'reference: function cancel_order: never take the branch if `not found`'
      - 'reference: function mark_collected: never take the branch if `not found and private.is_staff()`'
  - reason: No API role may execute it, and its callers already run as its owner.
    mutants:
      - 'reference: function private.needs: add `security definer`'
