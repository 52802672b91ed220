# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The query only gathers evidence, and the findings are the same.
    mutants:
      - 'rebuilds-in-a-temporary-table: `create temp table first_seen as select distinct on (old_row ->> ... order by old_row ->> ''id'', id`: change `=` to `<>` in `table_name = ''customers''`'
      - 'rebuilds-in-a-temporary-table: `create temp table first_seen as select distinct on (old_row ->> ... order by old_row ->> ''id'', id`: drop `where table_name = ''customers''`'
