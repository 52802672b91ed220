# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
equivalent:
  - reason: In this instance a trigger rejects the walk-ins, and there is no such constraint.
    mutants:
      - 'outage/deploys-everything: change.sql: drop `alter table public.tickets drop constraint if exists tickets_complete`'
      - 'outage/reference: change.sql: drop `alter table public.tickets drop constraint if exists tickets_complete`'
