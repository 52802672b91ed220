# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The Data API does not serve the schema tally, and the function works only on the rows of whoever is signed in.
    mutants:
      - 'as-the-caller: function tally.charge: add `security definer`'
      - 'as-the-caller: function tally.issue: add `security definer`'
      - 'reference: function tally.charge: add `security definer`'
      - 'reference: function tally.issue: add `security definer`'
      - 'reference: function tally.start_period: add `security definer`'
  - reason: A signed-out caller may not use the schema tally, and so still gets an error.
    mutants:
      - 'as-the-caller: function add_charge: drop `perform tally.need(me is not null, ''signed_out'')`'
  - reason: Nothing is applied to an invoice with nothing due, and no answer shows what was paid on a void one.
    mutants:
      - 'as-the-caller: function record_payment, select from invoices: change `>` to `>=` in `x.due > 0`'
