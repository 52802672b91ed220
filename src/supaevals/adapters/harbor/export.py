"""Writes one Harbor task for each instance.

The agent's container gets only `instruction.md`. The eval, its seed and its checks go to the sidecar, and the
sidecar's verdict goes to a verifier in a third container, so the agent can neither read an answer nor write a reward.
"""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w
import yaml

from supaevals.adapters.harbor.layout import EVALS, PORT, REPORT, SERVICE, VERDICT
from supaevals.adapters.instances import INSTRUCTIONS, labels
from supaevals.catalog.evals import Eval
from supaevals.catalog.generation.sources import eval_files
from supaevals.container.engine import ContainerEngine
from supaevals.core.errors import InputError
from supaevals.core.limits import DEFAULT_TIMEOUT
from supaevals.grading.findings import prompt_for
from supaevals.sandbox.layout import HOSTNAME

CACHE_VOLUME = "supaevals-cache"

_TEMPLATES = Path(__file__).with_name("templates")
_SIDECAR = ["python", "-m", "supaevals.adapters.harbor.sidecar"]
_MODEL_HOSTS = ["api.anthropic.com", "api.openai.com"]
_HOW = (
    "The project and the user's files are not on this machine. Reach them with the tools of the MCP server "
    f"`{SERVICE}`. When you are done, call its tool `{REPORT.name}` with a short report, since the user sees nothing "
    "else that you say."
)


@dataclass(frozen=True)
class HarborOptions:
    image: str
    """The image that holds supaevals, for the sidecar."""
    base_image: str
    """What the agent's and the verifier's images start from. It needs bash and Python."""
    engine: ContainerEngine
    open_network: bool


def export_dataset(instances: Sequence[Eval], out: Path, options: HarborOptions) -> list[str]:
    """Return the tasks' names. A name has no seed in it, because Harbor names containers after it."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: something is there already, and Harbor would run it too; choose an empty folder")
    names, seen = [], Counter[str]()
    for instance in instances:
        name = f"{instance.id}-level-{instance.origin.level}" if instance.origin else instance.id
        seen[name] += 1
        names.append(f"{name}-{seen[name]}" if instance.origin else name)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out, prefix=".") as partial:
            for name, instance in zip(names, instances, strict=True):
                _write_task(instance, Path(partial, name), options)
            for name in names:
                Path(partial, name).rename(out / name)
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror or error}") from error
    return names


def _write_task(instance: Eval, folder: Path, options: HarborOptions) -> None:
    files = {
        "instruction.md": f"{INSTRUCTIONS} {_HOW}\n\nThe user's request:\n\n{prompt_for(instance)}\n",
        "task.toml": tomli_w.dumps(_task_config(instance, options)),
        "environment/Dockerfile": f"FROM {options.base_image}\nWORKDIR /app\n",
        "environment/docker-compose.yaml": yaml.safe_dump(_compose(instance, options), sort_keys=False),
        "tests/Dockerfile": f"FROM {options.base_image}\nCOPY test.sh /tests/test.sh\n",
        "tests/sidecar.Dockerfile": f"FROM {options.image}\nCOPY evals {EVALS}\n",
        "tests/test.sh": _template("test.sh"),
    }
    if references := [script for script in instance.solutions() if script.path.stem == "reference"]:
        steps = [step.model_dump(exclude_defaults=True) for step in references[0].steps]
        files |= {"solution/solve.sh": _template("solve.sh"), "solution/steps.json": json.dumps(steps, indent=1)}
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        if path.suffix == ".sh":
            path.chmod(0o755)
    for source in instance.source.folders:
        for path in eval_files(source, instance.source.included):
            copy = folder / "tests/evals" / path.relative_to(instance.source.path.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)


def _template(name: str) -> str:
    text = (_TEMPLATES / name).read_text(encoding="utf-8")
    return text.replace("{{PORT}}", str(PORT)).replace("{{VERDICT}}", VERDICT)


def _task_config(instance: Eval, options: HarborOptions) -> dict[str, Any]:
    network = {} if options.open_network else {"network_mode": "allowlist", "allowed_hosts": _MODEL_HOSTS}
    # The sidecar listens once the project is up. Its first start also installs the toolchain.
    listening = {"command": f"bash -c ': </dev/tcp/127.0.0.1/{PORT}'", "interval_sec": 2, "retries": 150}
    server = {"name": SERVICE, "transport": "streamable-http", "url": f"http://127.0.0.1:{PORT}/mcp"}
    return {
        "schema_version": "1.4",
        "artifacts": [{"source": VERDICT, "service": SERVICE}],
        "metadata": {**labels(instance), "eval_digest": instance.source.digests.task},
        "agent": {"timeout_sec": instance.meta.timeout_sec or DEFAULT_TIMEOUT, **network},
        "environment": {"mcp_servers": [server], "healthcheck": listening},
        "verifier": {
            "environment_mode": "separate",
            "environment": {},
            "collect": [{"service": SERVICE, "command": " ".join([*_SIDECAR, "grade"]), "timeout_sec": 1800}],
        },
    }


def _compose(instance: Eval, options: HarborOptions) -> dict[str, Any]:
    command = [*_SIDECAR, "serve", f"{EVALS}/{instance.id}"]
    if origin := instance.origin:
        command += ["--seed", str(origin.seed), "--level", str(origin.level), "--digest", instance.digests.task]
    sidecar = {
        # It has an image of its own, because podman-compose deletes a service's image after each trial.
        "build": {"context": "../tests", "dockerfile": "sidecar.Dockerfile"},
        "command": [word.replace("$", "$$") for word in command],
        "init": True,
        # The two containers share a loopback, so the server's address is the same under every network policy.
        "network_mode": "service:main",
        "depends_on": ["main"],
        "security_opt": [option.partition("=")[2] for option in options.engine.security_options],
        "volumes": [f"{CACHE_VOLUME}:/cache"],
    }
    if options.engine.name == "podman":  # Its seccomp profile keeps a sandbox from setting its own host name.
        sidecar["hostname"] = HOSTNAME
    return {"services": {SERVICE: sidecar}, "volumes": {CACHE_VOLUME: {"external": True}}}
