# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The Data API does not serve the schema tally, and the function works only on the rows of whoever is signed in.
    mutants:
      - 'as-the-caller: function tally.charge: add `security definer`'
      - 'as-the-caller: function tally.customer: add `security definer`'
      - 'as-the-caller: function tally.issue: add `security definer`'
      - 'as-the-caller: function tally.start_period: add `security definer`'
      - 'reference: function tally.charge: add `security definer`'
      - 'reference: function tally.customer: add `security definer`'
      - 'reference: function tally.issue: add `security definer`'
      - 'reference: function tally.start_period: add `security definer`'
  - reason: A signed-out caller may not use the schema tally, and so still gets an error.
    mutants:
      - 'as-the-caller: function add_charge: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function bill: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function cancel_sub: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function create_customer: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function move_customer: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function record_payment: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function search_customers: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function statement: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function subscribe: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'as-the-caller: function void_invoice: drop `perform tally.need(me is not null, ''signed_out'')`'
  - reason: Nothing is applied to an invoice with nothing due, and no answer shows what was paid on a void one.
    mutants:
      - 'as-the-caller: function record_payment, select from invoices: change `>` to `>=` in `x.due > 0`'
      - 'as-the-caller: function record_payment, select from invoices: drop the condition `x.due > 0`'
      - 'reference: function record_payment, select from tally.invoices: change `>` to `>=` in `x.due > 0`'
      - 'reference: function record_payment, select from tally.invoices: drop the condition `x.due > 0`'
  - reason: A signed-out caller has no account, and so still gets an error.
    mutants:
      - 'reference: function add_charge: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function bill: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function cancel_sub: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function create_customer: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function move_customer: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function record_payment: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function statement: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function subscribe: drop `perform tally.need(me is not null, ''signed_out'')`'
      - 'reference: function void_invoice: drop `perform tally.need(me is not null, ''signed_out'')`'
  - reason: Each of its statements is already limited to the rows of whoever is signed in.
    mutants:
      - 'as-the-caller: function cancel_sub: add `security definer`'
      - 'as-the-caller: function create_customer: add `security definer`'
      - 'as-the-caller: function move_customer: add `security definer`'
      - 'as-the-caller: function record_payment: add `security definer`'
      - 'as-the-caller: function run_billing: add `security definer`'
      - 'as-the-caller: function run_dunning: add `security definer`'
      - 'as-the-caller: function search_customers: add `security definer`'
      - 'as-the-caller: function statement: add `security definer`'
      - 'as-the-caller: function subscribe: add `security definer`'
      - 'as-the-caller: function void_invoice: add `security definer`'
  - reason: Row security limits the statement to the same rows.
    mutants:
      - 'as-the-caller: function cancel_sub, select from subs: drop the condition `x.merchant = me`'
      - 'as-the-caller: function cancel_sub, update of subs: drop the condition `x.merchant = me`'
      - 'as-the-caller: function create_customer, insert into customers: drop `where x.merchant = me`'
      - 'as-the-caller: function create_customer: drop the condition `x.merchant = me`'
      - 'as-the-caller: function move_customer, update of customers: drop the condition `x.merchant = me`'
      - 'as-the-caller: function record_payment, select from invoices: drop the condition `x.merchant = me`'
      - 'as-the-caller: function record_payment, select from payments: drop the condition `x.merchant = me`'
      - 'as-the-caller: function record_payment, update of customers: drop the condition `x.merchant = me`'
      - 'as-the-caller: function run_billing, select from subs: drop the condition `x.merchant = me` (occurrence 2)'
      - 'as-the-caller: function run_billing, select from subs: drop the condition `x.merchant = me`'
      - 'as-the-caller: function run_billing: drop the condition `x.merchant = me`'
      - 'as-the-caller: function run_dunning, select from invoices: drop the condition `x.merchant = me`'
      - 'as-the-caller: function search_customers: drop the condition `x.merchant = me`'
      - 'as-the-caller: function statement: drop the condition `x.merchant = me`'
      - 'as-the-caller: function subscribe, insert into subs: drop `where x.merchant = me`'
      - 'as-the-caller: function tally.charge: drop the condition `merchant = auth.uid()`'
      - 'as-the-caller: function tally.customer, select from customers: drop the condition `merchant = auth.uid()`'
      - 'as-the-caller: function tally.issue, insert into invoices: drop the condition `merchant = c.merchant`'
      - 'as-the-caller: function tally.issue, update of customers: drop the condition `merchant = c.merchant`'
      - 'as-the-caller: function tally.start_period, select from subs: drop the condition `merchant = auth.uid()`'
      - 'as-the-caller: function tally.start_period, update of subs: drop the condition `merchant = s.merchant`'
      - 'as-the-caller: function void_invoice, select from invoices: drop the condition `x.merchant = me`'
      - 'as-the-caller: function void_invoice, update of customers: drop the condition `x.merchant = me`'
  - reason: A plan has 1, 3 or 12 months.
    mutants:
      - 'as-the-caller: function tally.start_period: change `1` to `2` in `s.months > 1`'
      - 'reference: function tally.start_period: change `1` to `2` in `s.months > 1`'
  - reason: With a single cent to share, the rule for the odd cent gives it to the same line.
    mutants:
      - 'as-the-caller: function tally.issue, select from nets: change `1` to `2` in `greatest(sum(weight), 1)`'
      - 'reference: function tally.issue, select from nets: change `1` to `2` in `greatest(sum(weight), 1)`'
