"""Runs git for tests, with none of this machine's settings."""

import os
import subprocess

_GIT_ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *words):
    from supaevals.toolchain.tools import tool

    command = [tool("git").install() / "bin/git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words]
    return subprocess.run(command, cwd=folder, env=_GIT_ENVIRONMENT, check=True, capture_output=True, text=True).stdout
