# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: It sets the branch to the one that the tool has.
    mutants:
      - 'anywhere/overloads: function check_in, update of tools: drop the condition `branch <> p_branch`'
  - reason: In this instance that policy lets nobody in.
    mutants:
      - 'leak/removes-all-he-added: drop `drop policy support_reads on members`'
  - reason: Lending locks the tool and refuses one that is out, so the index is only a second guard.
    mutants:
      - 'loans/reference: index on loans: change `returned_on` to `out_on` in `returned_on is null`'
  - reason: Row security has no policy that lets this role do more.
    mutants:
      - 'training/reference: `revoke all on certificates from anon, authenticated`: drop the role `authenticated`'
      - 'waitlist/reference: `revoke all on waitlist from anon, authenticated`: drop the role `anon`'
  - reason: It reads only `branches`, which anyone may read.
    mutants:
      - 'zones/reference: function private.today: drop `security definer`'
