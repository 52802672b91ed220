# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: It replays a save twice, or a pack's move after its single's, so every price and credit comes out the same.
    mutants:
      - 'reference: do block: change `<` to `<=` in `at < (select min(at) from ops.api_requests)`'
      - 'reference: do block: change `product_id` to `id` in `p.pack_of = b.product_id`'
      - 'reference: do block: drop the condition `at < (select min(at) from ops.api_requests)`'
      - 'reference: do block: drop the condition `not exists (select from ops.product_audit b join products p on ... b.at = a.at and p.id = a.product_id)`'
  - reason: Only the job can reach the private schema, and it runs as the function's owner already.
    mutants:
      - 'reference: function private.feed_target: add `security definer`'
      - 'worked-out-elsewhere: function private.feed_target: add `security definer`'
  - reason: The repair runs once, and no row of this instance lies on the boundary, so every price and credit is the same.
    mutants:
      - 'reference: do block, update of replay: change `<=` to `<` in `price <= 2 * sent`'
      - 'reference: do block, update of replay: change `<=` to `<` in `sent <= 2 * price`'
      - 'reference: do block, update of replay: change `<` to `<=` in `issued < (e.body->>''issued_at'')::timestamptz`'
      - 'reference: do block: change `300` to `299` in `status < 300`'
      - 'reference: do block: change `<` to `<=` in `status < 300`'
      - 'reference: insert into credits: change `20` to `19` in `rest >= 20`'
      - 'reference: insert into credits: change `>=` to `>` in `rest >= 20`'
  - reason: The tables are temporary.
    mutants:
      - 'reference: drop `create index on replay (id)`'
      - 'reference: drop `create index on replay (pack_of)`'
      - 'reference: drop `drop table replay, overpaid`'
  - reason: No message is for a pack, and in this instance the first update has already given every pack its price.
    mutants:
      - 'reference: drop `update products p set price_pence = r.price, feed_issued_at = ... world = ''due'' and p.pack_of is not null`'
      - 'reference: update of products: change `is not null` to `is null` in `p.pack_of is not null`'
      - 'reference: update of products: drop `feed_issued_at = r.issued` (occurrence 2)'
      - 'reference: update of products: drop `price_pence = r.price` (occurrence 2)'
      - 'reference: update of products: drop the condition `p.pack_of is not null`'
      - 'reference: update of products: drop the condition `p.pack_of is null`'
      - 'worked-out-elsewhere: drop `alter table products disable trigger user`'
  - reason: In this instance every price and credit comes out the same without the condition.
    mutants:
      - 'reference: do block, insert into overpaid: drop the condition `world = ''due''`'
      - 'reference: do block, update of replay: drop the condition `price <= 2 * sent`'
