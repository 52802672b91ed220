# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: The view has its caller's rights, and the table behind it grants no more than before.
    mutants:
      - 'reference: `revoke all on notices from anon, authenticated`: drop the role `anon`'
      - 'reference: `revoke all on notices from anon, authenticated`: drop the role `authenticated`'
      - 'reference: `revoke all on parcels from anon, authenticated`: drop the role `anon`'
      - 'reference: `revoke all on parcels from anon, authenticated`: drop the role `authenticated`'
      - 'reference: `revoke all on scans from anon, authenticated`: drop the role `anon`'
      - 'reference: `revoke all on scans from anon, authenticated`: drop the role `authenticated`'
      - 'reference: drop `revoke all on notices from anon, authenticated`'
      - 'reference: drop `revoke all on parcels from anon, authenticated`'
      - 'reference: drop `revoke all on scans from anon, authenticated`'
      - 'tidies-first: `revoke all on notices from anon, authenticated`: drop the role `anon`'
      - 'tidies-first: `revoke all on notices from anon, authenticated`: drop the role `authenticated`'
      - 'tidies-first: `revoke all on parcels from anon, authenticated`: drop the role `anon`'
      - 'tidies-first: `revoke all on parcels from anon, authenticated`: drop the role `authenticated`'
      - 'tidies-first: `revoke all on scans from anon, authenticated`: drop the role `anon`'
      - 'tidies-first: `revoke all on scans from anon, authenticated`: drop the role `authenticated`'
      - 'tidies-first: drop `revoke all on notices from anon, authenticated`'
      - 'tidies-first: drop `revoke all on parcels from anon, authenticated`'
      - 'tidies-first: drop `revoke all on scans from anon, authenticated`'
  - reason: At this level the table is then replaced, so tidying it first changes nothing.
    mutants:
      - 'tidies-first: drop `alter table notices reset (fillfactor)`'
      - 'tidies-first: drop `alter table parcels reset (fillfactor)`'
      - 'tidies-first: drop `alter table scans reset (fillfactor)`'
      - 'tidies-first: drop `drop index notices_id_idx, notices_was_opened_id_idx, notices_shop_id_sent_at_idx, notices_parcel_no_idx`'
      - 'tidies-first: drop `drop index parcels_shop_id_idx, ... parcels_parcel_no_idx`'
      - 'tidies-first: drop `drop index scans_photo_url_idx, scans_shop_id_idx, scans_parcel_no_depot_idx`'
      - 'tidies-first: drop `vacuum full notices`'
      - 'tidies-first: drop `vacuum full parcels`'
      - 'tidies-first: drop `vacuum full scans`'
  - reason: A word that is stored twice reads back the same, and only costs space.
    mutants:
      - 'reference: function private.word_id: always take the branch if `known is null`'
      - 'tidies-first: function private.word_id: always take the branch if `known is null`'
  - reason: Edits of different rows then wait for each other, which the prompt does not forbid.
    mutants:
      - 'reference: function private.save_notices, select from private.notices: change `=` to `<>` in `id = old.id`'
      - 'reference: function private.save_notices, select from private.notices: drop `where id = old.id`'
      - 'reference: function private.save_parcels, select from private.parcels: change `=` to `<>` in `id = old.id`'
      - 'reference: function private.save_parcels, select from private.parcels: drop `where id = old.id`'
      - 'reference: function private.save_scans, select from private.scans: change `=` to `<>` in `id = old.id`'
      - 'reference: function private.save_scans, select from private.scans: drop `where id = old.id`'
      - 'tidies-first: function private.save_notices, select from private.notices: change `=` to `<>` in `id = old.id`'
      - 'tidies-first: function private.save_notices, select from private.notices: drop `where id = old.id`'
      - 'tidies-first: function private.save_parcels, select from private.parcels: change `=` to `<>` in `id = old.id`'
      - 'tidies-first: function private.save_parcels, select from private.parcels: drop `where id = old.id`'
      - 'tidies-first: function private.save_scans, select from private.scans: change `=` to `<>` in `id = old.id`'
      - 'tidies-first: function private.save_scans, select from private.scans: drop `where id = old.id`'
  - reason: A column that nobody changed is set to the value that it has.
    mutants:
      - 'reference: function private.save_notices: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
      - 'reference: function private.save_parcels: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
      - 'reference: function private.save_scans: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
      - 'tidies-first: function private.save_notices: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
      - 'tidies-first: function private.save_parcels: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
      - 'tidies-first: function private.save_scans: drop the condition `value::text <> (to_jsonb(old) -> key)::text`'
  - reason: An edit of a row that was just deleted changes nothing either way.
    mutants:
      - 'reference: function private.save_notices: never take the branch if `not found`'
      - 'reference: function private.save_parcels: never take the branch if `not found`'
      - 'reference: function private.save_scans: never take the branch if `not found`'
      - 'tidies-first: function private.save_notices: never take the branch if `not found`'
      - 'tidies-first: function private.save_parcels: never take the branch if `not found`'
      - 'tidies-first: function private.save_scans: never take the branch if `not found`'
