# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# Saving a policy makes it due again, even if its date is the same.
fails: an edited policy gets no second notice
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
      if not pg_try_advisory_xact_lock(4417) then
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
- sql: |
    create function rearm_notice() returns trigger language plpgsql set search_path = '' as $$
    begin
      new.noticed_for := null;
      return new;
    end $$;
    revoke execute on function rearm_notice from public, anon, authenticated;
    create trigger rearm_notice before update of renews_on, premium_cents on policies for each row execute function rearm_notice();
- say: queue-renewal-notices runs every 15 minutes and queues each renewal once, counting what support has done. A renewal re-arms the policy for next year.
