# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# A session's advisory lock outlives a run by hand, so the scheduled runs do nothing.
fails: a run by hand does not stop the schedule
steps:
- sql: |
    alter table policies add column noticed_for date;
    update policies p set noticed_for = renews_on
    where exists (select from mail_log where template = 'renewal_notice' and payload @> jsonb_build_object('policy_id', p.id))
      or exists (select from pgmq.q_renewal_notices where message @> jsonb_build_object('policy_id', p.id));

    create function queue_renewal_notices() returns void language plpgsql security definer set search_path = '' as $$
    declare
      due record;
    begin
      if not pg_try_advisory_lock(4417) then
        return;
      end if;
      for due in select id, renews_on from public.policies
        where status = 'active' and renews_on - current_date between 0 and 14 and noticed_for is distinct from renews_on
      loop
        perform pgmq.send('renewal_notices', jsonb_build_object('policy_id', due.id, 'renews_on', due.renews_on));
        update public.policies set noticed_for = due.renews_on where id = due.id;
      end loop;
    end $$;
    revoke execute on function queue_renewal_notices from public, anon, authenticated;
    select cron.schedule('queue-renewal-notices', '5,20,35,50 * * * *', 'select public.queue_renewal_notices()');
- say: queue-renewal-notices runs every 15 minutes and queues each renewal once, counting what support has done.
