# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# A policy is due on 15 dates, so one that got its notice just after midnight gets another on its renewal day.
fails: [a mailed notice is not repeated days later]
steps:
  - sql: |
      create schema private;
      create table private.sent (key text primary key, sent_at timestamptz not null default now());
      insert into private.sent (key)
      select (payload ->> 'policy_id') || '/' || (payload ->> 'renews_on')
      from (select payload from mail_log where template = 'renewal_notice' union select message from pgmq.q_renewal_notices) done;

      select cron.schedule('queue-renewal-notices', '*/15 * * * *', $$
        with claimed as (
          insert into private.sent (key)
          select id || '/' || renews_on from public.policies
          where status = 'active' and renews_on between current_date and current_date + 14
          on conflict do nothing returning split_part(key, '/', 1)::bigint as policy_id, split_part(key, '/', 2) as renews_on
        )
        select pgmq.send('renewal_notices', to_jsonb(claimed)) from claimed
      $$);
      select cron.schedule('prune-sent', '30 3 * * *', $$
        delete from private.sent where sent_at < now() - interval '14 days'
      $$);
