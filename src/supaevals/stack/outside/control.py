"""The API by which checks read the stand-ins' requests and change their replies. No confined program reaches it."""

import json
from dataclasses import asdict

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from supaevals.stack.outside.state import ChangedReply, OutsideState
from supaevals.stack.project import Service, StackProject


class Control(Service):
    def __init__(self, project: StackProject, state: OutsideState) -> None:
        super().__init__(project)
        self._state = state

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """`GET /HOST` lists a host's requests, `POST /` changes a reply, and `DELETE /ID` undoes a change."""
        request, state, name, answer = Request(scope, receive), self._state, scope["path"][1:], {}
        if request.method == "POST":
            state.changes.insert(0, TypeAdapter(ChangedReply).validate_python(await request.json()))
        elif request.method == "DELETE":
            state.changes = [change for change in state.changes if change.id != name]
        else:
            requests = [
                asdict(each) | {"body": each.body.decode("latin-1"), "at": each.at.isoformat()}
                for each in state.requests
                if each.host == name
            ]
            answer = {"requests": requests, "overflowed": state.overflowed}
        await Response(json.dumps(answer), media_type="application/json")(scope, receive, send)
