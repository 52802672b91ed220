# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: No API role may execute it, and its callers already run as its owner.
    mutants:
      - 'dates-move-every-night: function private.free_places: add `security definer`'
      - 'dates-move-every-night: function private.lapse_unpaid: add `security definer`'
      - 'dates-move-every-night: function private.make_boxes: add `security definer`'
      - 'dates-move-every-night: function private.renew: add `security definer`'
      - 'reference: function private.free_places: add `security definer`'
      - 'reference: function private.lapse_unpaid: add `security definer`'
      - 'reference: function private.renew: add `security definer`'
  - reason: The function checks the job token itself.
    mutants:
      - 'dates-move-every-night: deploy_edge_function crm-events: change `verify_jwt` to `false`'
      - 'reference: deploy_edge_function crm-events: change `verify_jwt` to `false`'
  - reason: After a very short pause, the charge and the box both come a day later, and nothing is lost.
    mutants:
      - 'reference: function private.resume: change `0` to `1` in `greatest(0, current_date - least(old.next_charge_on, old.next_box_on))`'
  - reason: A charge falls due three days before a box, so the two dates are never equal.
    mutants:
      - 'dates-move-every-night: function private.make_boxes: change `>` to `>=` in `next_charge_on > next_box_on`'
  - reason: A paused subscription's dates move every night, so it never falls two weeks behind.
    mutants:
      - 'dates-move-every-night: drop the statement that defines function private.lapse_unpaid'
      - 'dates-move-every-night: function private.lapse_unpaid: drop the condition `s.status = ''active''`'
  - reason: Cancelling a cancelled subscription changes nothing, and tells nobody.
    mutants:
      - 'reference: function cancel_subscription: drop the condition `s.status <> ''cancelled''`'
