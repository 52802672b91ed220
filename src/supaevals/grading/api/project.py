"""The `Project` object that every check receives."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from supabase_auth import Session

from supaevals.catalog.evals import Eval
from supaevals.core.errors import InputError, unknown
from supaevals.core.project import Endpoints
from supaevals.core.trajectory import Trajectory
from supaevals.database.access import Access, probe_access
from supaevals.grading.api.actors import Actor, SqlRole, User
from supaevals.grading.api.check import NoJudge
from supaevals.grading.api.connections import Connections
from supaevals.grading.api.outside import OutsideService
from supaevals.grading.api.workspace import Workspace
from supaevals.grading.oracles import passing_time, pg_net
from supaevals.grading.oracles.traffic import TrafficLog
from supaevals.grading.verdicts import Question, Verdict

T = TypeVar("T")

_SECONDS_LEFT_TO_REFRESH = 300


@dataclass
class CheckContext:
    """What the checks know besides the project. The agent's part is empty until it has stopped."""

    eval: Eval
    workspace: Workspace
    ask_judge: Callable[[Question], Verdict | None]
    move_clock: Callable[[float, bool], None]
    ask_twin: Callable[[bytes], bytes]
    report: str = ""
    trajectory: Trajectory | None = None
    projects: dict[str, "Project"] = field(default_factory=dict)
    """`hosted`, `local` or both."""
    kept: dict[str, Any] = field(default_factory=dict)
    traffic: TrafficLog | None = None
    is_between_requests: bool = False
    """True while a journey's set-up runs."""
    refused_at: tuple[float, float] | None = None
    """When the refusal happened for which the running check fails, if that was before the check began."""


class Project(SqlRole):
    """The project that the agent worked on. Its own `sql`, `value`, `column` and `plan` run as `postgres`."""

    def __init__(self, connections: Connections, context: CheckContext) -> None:
        super().__init__(connections, "postgres")
        self.connections = connections
        self.context = context
        self.signed_in: dict[str, User] = {}

    @property
    def at(self) -> Endpoints:
        return self.connections.at

    @property
    def kept(self) -> dict[str, Any]:
        """Where `@setup` and `@baseline` leave plain data and users for the checks. Snapshots store it."""
        return self.context.kept

    @property
    def traffic(self) -> TrafficLog:
        """What the eval's `@traffic` functions met while the agent worked."""
        if self.context.traffic is None:
            raise InputError("`project.traffic` needs a `@traffic` function that ran while the agent worked")
        return self.context.traffic

    @property
    def report(self) -> str:
        """The agent's final message to the user."""
        return self.context.report

    @property
    def trajectory(self) -> Trajectory:
        if self.context.trajectory is None:
            raise RuntimeError("there is no trajectory before the agent has run")
        return self.context.trajectory

    @property
    def workspace(self) -> Workspace:
        return self.context.workspace

    @property
    def hosted(self) -> "Project":
        """The hosted project: the linked project in local-stack mode, and this same project in tools mode."""
        return self.context.projects["hosted"]

    @property
    def anon(self) -> Actor:
        return Actor(self.connections, self.at.publishable_key, {"role": "anon"})

    @property
    def service_role(self) -> Actor:
        return Actor(self.connections, self.at.secret_key, {"role": "service_role"})

    def role(self, name: str) -> SqlRole:
        """Any database role, such as `supabase_auth_admin` or one that the agent made."""
        if name in ("anon", "authenticated", "service_role"):
            return SqlRole(self.connections, "authenticator", name, {"role": name})
        can_log_in = self.value("select rolcanlogin from pg_catalog.pg_roles where rolname = %s", [name])
        return SqlRole(self.connections, name) if can_log_in else SqlRole(self.connections, "supabase_admin", name)

    def user(self, name: str, **user_metadata: Any) -> User:
        """Return a user. A plain name signs up a new user once, and an email signs in the seeded user who has it."""
        if name not in self.signed_in:
            self.signed_in[name] = self.sign_in(name) if "@" in name else self._sign_up(name, user_metadata)
        return self.signed_in[name]

    def guest(self) -> User:
        """A new anonymous sign-in."""
        return self._as_user(self.anon.client.auth.sign_in_anonymously().session, None)

    @staticmethod
    def marker() -> str:
        """Text that the agent cannot have seen, so that a hard-coded answer fails."""
        return f"m{secrets.token_hex(6)}"

    def access(
        self,
        table: str,
        owner_column: str | None = None,
        *,
        owner: str | None = None,
        owned: str | None = None,
        actors: Mapping[str, str] | None = None,
    ) -> Access:
        """Who can do what to the table's rows, by any route. docs/guardrails.md explains the arguments."""
        schemas = self.at.api_schemas
        return probe_access(
            self.connections.connect, table, owner_column, owner=owner, owned=owned, actors=actors, api_schemas=schemas
        )

    def mail(self, to: str) -> list[dict[str, Any]]:
        """The mail that Auth has sent to this address, oldest first. Each message has `Subject`, `Text` and `HTML`."""
        api = f"{self.at.mail_url}/api/v1"
        found = self.connections.http.get(f"{api}/search", params={"query": f"to:{to}"}).raise_for_status().json()
        return [self.connections.http.get(f"{api}/message/{each['ID']}").json() for each in reversed(found["messages"])]

    def outside(self, host: str) -> OutsideService:
        """The eval's stand-in for this host. docs/outside-services.md explains it."""
        if host not in (hosts := self.context.eval.outside()):
            raise InputError(f"{self.context.eval.path / 'outside'}: {unknown('host', host, hosts)}")
        return OutsideService(host)

    def manage(self, method: str, path: str = "", **options: Any) -> Any:
        """The JSON from a Management API route of this project, such as `manage("GET", "/config/auth")`."""
        url = f"{self.at.management_url}/v1/projects/{self.at.project_ref}{path}"
        headers = {"authorization": f"Bearer {self.at.access_token}"}
        response = self.connections.http.request(method, url, headers=headers, **options).raise_for_status()
        return response.json() if response.content else None

    def run_job(self, job: str | int) -> None:
        """Runs a cron job now, as its own user, by its name or id."""
        jobs = self.sql("select username, command from cron.job where %s in (jobname, jobid::text)", [str(job)])
        assert jobs, f"there is no cron job {job!r}"
        for username, command in jobs:
            with self.connections.connect(username) as session:
                session.execute(command.encode())

    def pass_time(self, days: float, *, max_runs: int = 24, run_jobs: bool = True) -> list[passing_time.JobRun]:
        """Move the clock on, and run the cron jobs that fall due. docs/searching/time.md explains `max_runs`."""
        return passing_time.pass_time(self, days, max_runs, run_jobs=run_jobs)

    def wait_for_pg_net(self, seconds: float = 60) -> None:
        """Return once every request has its answer, including the requests that were queued meanwhile."""
        pg_net.wait_for_pg_net(self, seconds)

    def after_pg_net(self, read: Callable[[], T], what: str, seconds: float = 30) -> T:
        """Like `eventually`, for an effect that may come through pg_net. A refused request fails the check at once."""
        return pg_net.after_pg_net(self, read, what, seconds)

    def refresh_users(self) -> None:
        """Renew the tokens that have run out or soon will, for the users from `user` and those in `kept`."""
        signed_in = (user for each in self.context.projects.values() for user in each.signed_in.values())
        for user in (*signed_in, *self.kept.values()):
            if isinstance(user, User) and user.claims["exp"] < time.time() + _SECONDS_LEFT_TO_REFRESH:
                user.refresh()

    @staticmethod
    def eventually(read: Callable[[], T], what: str, seconds: float = 10) -> T:
        """Poll `read` and return its first true value. Use this for delayed effects."""
        deadline = time.monotonic() + seconds
        while not (value := read()):
            assert time.monotonic() < deadline, f"waited {seconds:g} s in vain for {what}"
            time.sleep(0.05)
        return value

    def judge(self, rubric: str, text: str | None = None) -> str:
        """Fails the check unless the judge finds that the text, by default the report, meets the rubric."""
        verdict = self.context.ask_judge(Question(rubric, self.report if text is None else text))
        if verdict is None:
            raise NoJudge
        assert verdict.passed, verdict.reason
        return verdict.reason

    def _sign_up(self, name: str, user_metadata: dict[str, Any]) -> User:
        local_part = "".join(filter(str.isalnum, name.encode("ascii", "ignore").decode().lower()))
        email, password = f"{local_part}-{self.marker()}@example.com", f"Aa1!{secrets.token_urlsafe(24)}"
        joined = self.anon.client.auth.sign_up(
            {"email": email, "password": password, "options": {"data": user_metadata}}
        )
        return self._as_user(joined.session or self._follow_link(email), password)

    def sign_in(self, email: str) -> User:
        """Open a new session for the user who has this address."""
        # Asked for a link to an unknown address, Auth would make the user.
        assert self.sql("select from auth.users where email = lower(%s)", [email]), f"there is no user {email}"
        return self._as_user(self._follow_link(email), None)

    def _follow_link(self, email: str) -> Session | None:
        link = self.service_role.client.auth.admin.generate_link({"type": "magiclink", "email": email}).properties
        return self.anon.client.auth.verify_otp({"type": "email", "token_hash": link.hashed_token}).session

    def _as_user(self, session: Session | None, password: str | None) -> User:
        assert session, "signing in gave no session"
        return User(self.connections, session, password)
