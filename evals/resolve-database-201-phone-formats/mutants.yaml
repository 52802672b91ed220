# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: An email address's digest is never a phone number's.
    mutants:
      - 'reference: delivery-texts/index.ts: drop `.eq("channel", "sms")` from the query of "suppressions"'
      - 'through-the-trigger: delivery-texts/index.ts: drop `.eq("channel", "sms")` from the query of "suppressions"'
  - reason: The function checks the job token itself.
    mutants:
      - 'reference: deploy_edge_function delivery-texts: change `verify_jwt` to `false`'
      - 'through-the-trigger: deploy_edge_function delivery-texts: change `verify_jwt` to `false`'
  - reason: Only staff and the service key change a number, and they may write both tables.
    mutants:
      - 'through-the-trigger: function private.phone_changed: drop `security definer`'
