# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Writes that overlap, after which a copy or a running total that was kept by triggers may be wrong."""

from collections.abc import Collection

from supaevals.checks import Project, overlap, sql_call

TEAM, OTHER_TEAM = 1, 5
NEW_TICKET = f"""
    insert into tickets (team_id, requester, subject, body, opened_on, due_on)
    values ({TEAM}, 'rush@example.com', 'Lost parcel', 'Any news?', '2026-04-01', '2026-04-03') returning id"""
REPLY = "insert into replies (ticket_id, body) values (%s, 'Looking into it')"
# A team's lead sees all of its rows, so each function must give them what the tables hold.
FROM_THE_TABLES = {
    "status_counts({team})": "select status, count(*) from tickets where team_id = {team} group by 1 order by 1",
    "activity({team})": "select r.id, t.id from replies r join tickets t on t.id = ticket_id"
    " where t.team_id = {team} order by 1 desc limit 15",
    "time_report({team}, '2026-04-01', '2026-04-01')": "select assignee, sum(minutes) from tickets"
    " where team_id = {team} and opened_on = '2026-04-01' group by 1 order by 1",
}


def expect_exact_after_overlaps(project: Project, reads: Collection[str]) -> None:
    lead, agent = (project.user(f"staff{n}@team{TEAM}.example") for n in (1, 2))
    leads = {TEAM: lead, OTHER_TEAM: project.user(f"staff1@team{OTHER_TEAM}.example")}
    for who, change, team in [
        (lead, "confidential = true", TEAM),
        (project.service_role, f"team_id = {OTHER_TEAM}", OTHER_TEAM),
    ]:
        for order in 1, -1:
            ticket = lead.value(NEW_TICKET)
            calls = [
                sql_call(agent, REPLY, [ticket]),
                sql_call(who, f"update tickets set {change} where id = {ticket}"),
            ]
            overlap(project, *calls[::order], may_fail=["42501"])
            thread, when = f"select id from replies where ticket_id = {ticket}", f"sent as the ticket got {change}"
            assert not agent.sql(thread), f"its author can still read a reply that was {when}"
            assert leads[team].sql(thread) == project.sql(thread), f"the lead cannot read a reply that was {when}"

    first, second = lead.value(NEW_TICKET), lead.value(NEW_TICKET)
    edit = "update tickets set status = %s, minutes = minutes + 5 where id = %s"
    for one, other in (("open", first), ("waiting", second)), (("waiting", first), ("open", second)):
        overlap(project, sql_call(lead, edit, one), sql_call(agent, edit, other))
    overlap(project, sql_call(lead, edit, ["closed", first]), sql_call(agent, edit, ["new", first]))
    overlap(project, sql_call(lead, NEW_TICKET), sql_call(agent, NEW_TICKET))
    overlap(project, sql_call(lead, REPLY, [first]), sql_call(agent, REPLY, [second]))

    for team, its_lead in leads.items():
        for call, query in FROM_THE_TABLES.items():
            if call.partition("(")[0] in reads:
                call = call.format(team=team)
                assert its_lead.sql(f"select * from {call}") == project.sql(query.format(team=team)), call
