"""Reads what a function logged, since its answer seldom says why it failed."""

import httpx

from supaevals.core.project import Endpoints

_ERRORS = """
select event_message from logs
where source = 'function_logs' and log_attributes['level'] = 'error' and log_attributes['function_id'] = '{}'
order by timestamp desc limit 50
"""


def logged_errors(at: Endpoints, slug: str) -> list[str]:
    """Return the errors of the last minute, latest first."""
    project, headers = (
        f"{at.management_url}/v1/projects/{at.project_ref}",
        {"authorization": f"Bearer {at.access_token}"},
    )
    with httpx.Client(base_url=project, headers=headers, timeout=30, trust_env=False) as client:
        try:
            function = client.get(f"functions/{slug}").json().get("id")
            answer = client.get("analytics/endpoints/logs", params={"sql": _ERRORS.format(function)}).json()
        except httpx.HTTPError:
            return []
    return [row["event_message"] for row in answer.get("result") or ()]
