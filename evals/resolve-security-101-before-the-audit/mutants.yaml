# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The call then fails, and nothing changes either way.
    mutants:
      - 'reference: function accept_invitation: drop `on conflict (org_id, user_id) do nothing`'
      - 'triggers-and-functions: function accept_invitation: drop `on conflict (org_id, user_id) do nothing`'
  - reason: People see their own memberships, and others' only in an org that they are in.
    mutants:
      - 'reference: function private.in_org: drop `security definer`'
      - 'reference: policy "pay_rates_select" on pay_rates: drop `where user_id = (select auth.uid())`'
      - 'triggers-and-functions: function private.in_org: drop `security definer`'
      - 'triggers-and-functions: policy "pay_rates_select" on pay_rates: drop `where user_id = (select auth.uid())`'
  - reason: The policy then checks by its `using`, which is the same.
    mutants:
      - 'reference: policy "estimates_update" on estimates: drop `with check`'
      - 'triggers-and-functions: policy "estimates_update" on estimates: drop `with check`'
  - reason: No policy gives anon a row of the table.
    mutants:
      - 'reference: `revoke select on integrations from anon, authenticated`: drop the role `anon`'
      - 'triggers-and-functions: `revoke select on integrations from anon, authenticated`: drop the role `anon`'
  - reason: The function reads no table itself, and calls one that is a definer.
    mutants:
      - 'reference: function private.is_staff: drop `security definer`'
      - 'triggers-and-functions: function private.is_staff: drop `security definer`'
  - reason: Storage deletes only a file that the caller can read, and no policy shows a file of another bucket.
    mutants:
      - 'reference: policy "files_delete" on storage.objects: drop the condition `bucket_id = ''documents''`'
      - 'triggers-and-functions: policy "files_delete" on storage.objects: drop the condition `bucket_id = ''documents''`'
  - reason: Clients see only shared documents, and the team may read every file of the project.
    mutants:
      - 'reference: policy "files_shared" on storage.objects: drop the condition `d.shared`'
      - 'triggers-and-functions: policy "files_shared" on storage.objects: drop the condition `d.shared`'
  - reason: Nobody may change a membership's org or user, so the policy's other clause makes the same test.
    mutants:
      - 'reference: policy "memberships_update" on memberships, with check: drop the condition `private.is_admin(org_id)`'
      - 'reference: policy "memberships_update" on memberships, with check: drop the condition `user_id <> (select auth.uid())`'
      - 'reference: policy "memberships_update" on memberships: drop the condition `private.is_admin(org_id)`'
      - 'reference: policy "memberships_update" on memberships: drop the condition `user_id <> (select auth.uid())`'
