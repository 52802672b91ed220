# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: People may read their own memberships anyway.
    mutants:
      - 'one-look-at-members: function private.my_teams: drop `security definer`'
