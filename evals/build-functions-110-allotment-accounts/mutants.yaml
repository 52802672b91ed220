# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: Only functions that already run as their owner call it.
    mutants:
      - 'invoices/locks-a-table: function books.next_number: drop `security definer`'
      - 'new-order/reference: function books.settle: drop `security definer`'
  - reason: The rows that it adds to the loop are given or relieved of nothing.
    mutants:
      - 'invoices/locks-a-table: function books.settle, select from books.invoices: change `>` to `>=` in `credit > 0`'
      - 'new-order/reference: function books.settle, select from books.invoices: change `>` to `>=` in `paid > 0`'
  - reason: There are no payments at this request, so nobody has credit and the loop never runs.
    mutants:
      - 'invoices/locks-a-table: function books.settle, select from books.invoices: drop the condition `outstanding > 0`'
      - 'invoices/locks-a-table: function books.settle, update of books.invoices: change `=` to `<>` in `number = invoice.number`'
      - 'invoices/reference: function books.settle, select from books.invoices: change `=` to `<>` in `number = p_named`'
  - reason: There are no late fees at this request, so the column is always null.
    mutants:
      - 'invoices/locks-a-table: table books.invoices, column fee_for: drop `unique`'
  - reason: An earlier request revoked the privilege, and replacing the function does not give it back.
    mutants:
      - 'part-refunds/reference: `revoke execute on function public.provider_event from public, anon, authenticated`: drop the role `authenticated`'
