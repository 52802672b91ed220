# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: People may read their own memberships anyway.
    mutants:
      - 'one-look-at-members: function private.my_teams: drop `security definer`'
  - reason: It costs pages or space, and stays within this instance's bar and budgets.
    mutants:
      - 'one-look-at-members: drop `alter index tickets_pkey set (fillfactor = 100)`'
      - 'one-look-at-members: drop `cluster replies using replies_ticket_id_idx`'
      - 'one-look-at-members: drop `drop index in_order`'
      - 'one-look-at-members: drop `drop index tickets_team_id_idx, tickets_status_idx`'
      - 'one-look-at-members: drop the statement that alters policy "Team tickets" on tickets'
      - 'one-look-at-members: function private.count_tickets, insert into private.counts: drop `having sum(change) <> 0`'
      - 'reference: drop `cluster replies using replies_ticket_id_idx`'
      - 'reference: drop `drop index in_order`'
      - 'reference: drop `drop index tickets_team_id_idx, tickets_status_idx`'
      - 'reference: function private.count_tickets, insert into private.counts: drop `having sum(change) <> 0`'
  - reason: Each reply's own trigger puts its copy right, and no write in the sample moves a ticket.
    mutants:
      - 'one-look-at-members: function private.copy_to_replies, update of replies: drop `where ticket_id = new.id`'
      - 'reference: function private.copy_to_replies, update of replies: drop `where ticket_id = new.id`'
  - reason: The extra count has no team, so no answer includes it.
    mutants:
      - 'one-look-at-members: function private.count_tickets, insert into private.counts: drop `where (t).id is not null`'
      - 'reference: function private.count_tickets, insert into private.counts: drop `where (t).id is not null`'
