"""A drafted eval's local project, as the checks would meet it before or after the reference solution."""

import http.client
import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import psycopg

from supaevals.agents.agent import Task
from supaevals.agents.scripted import STEP_FAILED, ScriptedAgent
from supaevals.attempt.environment import open_environment
from supaevals.catalog.evals import Eval
from supaevals.catalog.network import reachable
from supaevals.core.errors import InputError
from supaevals.core.faults import StackFaults
from supaevals.core.project import Endpoints
from supaevals.grading.api.connections import Connections
from supaevals.grading.runner import grader
from supaevals.results.record import Limits
from supaevals.runtimes.native import NativeRuntime
from supaevals.sandbox.sandbox import Sandbox
from supaevals.stack.stack import from_outside

SECONDS_TO_SOLVE = 600
_SECONDS_TO_ANSWER = 30


@dataclass(frozen=True)
class Answer:
    status: int
    """0 if there was no answer."""
    body: bytes = b""

    def json(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.body))
        except (ValueError, TypeError):
            return {}


@dataclass(frozen=True)
class Side:
    sandbox: Sandbox
    at: Endpoints
    faults: Callable[[], StackFaults]

    def connect(self, login: str = "postgres") -> psycopg.Connection[Any]:
        return Connections(from_outside(self.sandbox, self.at)).connect(login)

    def ask(self, method: str, path: str, body: Any = None, *, key: str = "", token: str = "") -> Answer:
        """Sends a request to the gateway within the sandbox, with the headers that a check's actor would send."""
        address = urlsplit(self.at.api_url)
        headers = {"apikey": key or self.at.publishable_key}
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        headers |= {} if body is None else {"content-type": "application/json"}
        with closing(http.client.HTTPConnection(address.netloc)) as connection:
            connection.sock = self.sandbox.new_socket()
            connection.sock.settimeout(_SECONDS_TO_ANSWER)
            try:
                connection.sock.connect((address.hostname, address.port))
                connection.request(method, path, None if body is None else json.dumps(body), headers)
                response = connection.getresponse()
                return Answer(response.status, response.read(1 << 20))
            except (OSError, http.client.HTTPException):
                return Answer(0)


@contextmanager
def open_side(eval: Eval, *, solved: bool) -> Iterator[Side]:
    """Raises InputError if the project does not start, or if the reference solution fails."""
    runtime = NativeRuntime(eval)
    grader.prepare([eval])
    runtime.prepare(timed=False)
    with open_environment(eval, runtime, reachable(eval.meta.network, None)) as running:
        if solved:
            agent = ScriptedAgent("reference", lambda _: [eval.reference()])
            agent.prepare()
            limits, local = Limits(timeout_sec=SECONDS_TO_SOLVE), runtime.projects["local"]
            work = agent.run(Task(eval, eval.request, limits, running.sandbox, running.workstation, None, local=local))
            if work.error:
                raise work.error
            for failure in (flag for flag in work.flags if flag.startswith(STEP_FAILED)):
                raise InputError(failure)
            if work.stop_reason != "finished":
                raise InputError(f"the reference solution did not finish in {SECONDS_TO_SOLVE} s")
        runtime.prepare_for_grading()
        yield Side(running.sandbox, runtime.projects["local"], runtime.faults)
