# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The call then fails, and nothing changes either way.
    mutants:
      - 'reference: function accept_invitation: drop `on conflict (org_id, user_id) do nothing`'
  - reason: People see their own memberships, and others' only in an org that they are in.
    mutants:
      - 'triggers-and-functions: function private.in_org: drop `security definer`'
      - 'triggers-and-functions: policy "pay_rates_select" on pay_rates: drop `where user_id = (select auth.uid())`'
  - reason: The policy then checks by its `using`, which is the same.
    mutants:
      - 'triggers-and-functions: policy "estimates_update" on estimates: drop `with check`'
