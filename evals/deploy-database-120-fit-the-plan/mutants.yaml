# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The view has its caller's rights, and the table behind it grants no more than before.
    mutants:
      - 'reference: `revoke all on notices from anon, authenticated`: drop the role `anon`'
      - 'reference: `revoke all on parcels from anon, authenticated`: drop the role `authenticated`'
      - 'tidies-first: `revoke all on scans from anon, authenticated`: drop the role `anon`'
