"""Serves a built site to this machine alone."""

import socket
from importlib.resources import files
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from supaevals.core.errors import InputError


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot serve on port {port}: {error.strerror}") from error


def serve(folder: Path, listener: socket.socket) -> None:
    app = Starlette(
        routes=[Mount("/", StaticFiles(directory=folder, html=True))],
        # Another site could point a name of its own at loopback, and read the results through the user's browser.
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={404: _not_found},
    )
    uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", ws="none")).run([listener])


def _not_found(request: Request, error: Exception) -> HTMLResponse:
    return HTMLResponse(files(__package__).joinpath("templates", "not_found.html").read_bytes(), 404)
