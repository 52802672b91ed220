"""`python -m supaevals.toolchain.pin NAME...` rewrites those tools' lock files from their `tool.toml`."""

import json
import subprocess
import sys
from typing import Any

from supaevals.toolchain.registries import LOCKED_SUBDIR, npm, solve_conda
from supaevals.toolchain.tools import Tool, tool


def pin(wanted: Tool) -> None:
    if wanted.registry == "conda":
        records = solve_conda(wanted.packages, LOCKED_SUBDIR)
        locked = {f"{record.subdir}/{record.file_name}": (record.sha256 or b"").hex() for record in records}
        (wanted.pins / "conda-lock.json").write_text(json.dumps(locked, indent=1, sort_keys=True) + "\n")
    elif wanted.registry == "npm":
        dependencies = dict(package.rsplit("@", 1) for package in wanted.packages)
        manifest = {"name": wanted.name, "private": True, "dependencies": dependencies}
        (wanted.pins / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        lock_file = wanted.pins / "package-lock.json"
        lock_file.unlink(missing_ok=True)
        npm(tool("node").install(), wanted.pins, "install", "--package-lock-only", "--omit-lockfile-registry-resolved")
        lock = json.loads(lock_file.read_text())
        for name in drop_unresolved(lock["packages"]):
            print(f"{wanted.name}: the registry lacks {name}, so the lock leaves it out", file=sys.stderr)
        for package in lock["packages"].values():
            package.pop("funding", None)
            package.pop("deprecated", None)
        lock_file.write_text(json.dumps(lock, indent=2) + "\n")
    else:
        command = ["uv", "pip", "compile", "-", "--no-deps", "--generate-hashes", "--no-header", "--no-annotate"]
        done = subprocess.run(command, input="\n".join(wanted.packages), text=True, check=True, stdout=subprocess.PIPE)
        (wanted.pins / "requirements.lock").write_text(done.stdout)


def drop_unresolved(packages: dict[str, dict[str, Any]]) -> list[str]:
    """Remove from an npm lock the optional packages that the registry lacked, and return their names.

    npm locks such a package with no version. `npm ci` then asks the registry for it, and fails if the registry has it.
    """
    for path in [path for path, package in packages.items() if path and "version" not in package]:
        del packages[path]
    locked = {path.rpartition("node_modules/")[2] for path in packages}
    dropped = []
    for package in packages.values():
        for name in sorted(package.get("optionalDependencies", {}).keys() - locked):
            del package["optionalDependencies"][name]
            dropped.append(name)
    return dropped


if __name__ == "__main__":
    for name in sys.argv[1:]:
        pin(tool(name))
