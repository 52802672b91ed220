"""The files of an app that may go into an eval."""

import json
import uuid
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm

from supaevals.catalog.app.config import CONFIG_FILES, read_config
from supaevals.catalog.files import MAX_FILE_BYTES, read_bytes
from supaevals.catalog.ignored import GIT, ignored_in
from supaevals.core.digest import files_under
from supaevals.drafting.secrets import is_secret_file, redacted
from supaevals.stack.local.workspace_setup import for_cli_3

_CONFIGS = [f"supabase/{name}" for name in CONFIG_FILES]
_STATE_OF_THE_CLI = ("supabase/.temp", "supabase/.branches")


@dataclass(frozen=True)
class File:
    content: bytes
    executable: bool = False


@dataclass
class Copy:
    files: dict[str, File] = field(default_factory=dict)
    """By path within the workspace."""
    notes: list[str] = field(default_factory=list)
    """What was left out or changed."""

    def write(self, folder: Path) -> None:
        for name, file in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(file.content)
            (folder / name).chmod(0o755 if file.executable else 0o644)


def copy_of(folder: Path, prefix: str, signing_keys: bytes) -> Copy:
    """Reads a resolved folder, whose files go below `prefix` in the workspace."""

    def name_of(path: Path) -> str:
        return PurePosixPath(prefix, path.relative_to(folder).as_posix()).as_posix()

    ignored = ignored_in(folder)
    paths = files_under(folder, ignored)
    # An eval's answers, or a stored attempt at it, must not reach the agent.
    evals = {path.parent for path in paths if _marks_an_eval_or_a_sweep(path) and path.parent != folder}
    copy = Copy()
    secret, large, overwritten = [], [], []
    for path in (path for path in paths if evals.isdisjoint(path.parents)):
        name = name_of(path)
        if name.startswith(_STATE_OF_THE_CLI):
            continue
        if is_secret_file(path) or is_secret_file(path.resolve()):
            secret.append(name)
        elif path.stat().st_size > MAX_FILE_BYTES:
            large.append(name)
        else:
            original = read_bytes(path)
            content = redacted(original, is_config=name.startswith("supabase/config"))
            overwritten += [name] if content != original else []
            copy.files[name] = File(content, bool(path.stat().st_mode & 0o100))
    groups = {
        "Left out, as ignored by git or linked from elsewhere": [name_of(p) for p in ignored if p.name != GIT],
        "Left out, as they may hold secrets": secret,
        "Left out, as they hold evals or results": list(map(name_of, evals)),
        f"Left out, as they are over {MAX_FILE_BYTES >> 20} MiB": large,
        "Keys were overwritten with x in": overwritten,
    }
    copy.notes = [f"{what}: {', '.join(sorted(names))}" for what, names in groups.items() if names]
    _make_it_start(copy, folder if prefix else folder / "supabase", signing_keys)
    return copy


def new_signing_keys() -> bytes:
    key = ECAlgorithm.to_jwk(ec.generate_private_key(ec.SECP256R1()), as_dict=True)
    about = {"kid": str(uuid.uuid4()), "alg": "ES256", "use": "sig", "key_ops": ["sign", "verify"], "ext": True}
    return json.dumps([key | about], indent=2).encode() + b"\n"


def _make_it_start(copy: Copy, supabase: Path, signing_keys: bytes) -> None:
    """Supplies what the pinned CLI cannot start without."""
    if not any(name in copy.files for name in _CONFIGS):
        copy.files["supabase/config.toml"] = File(b'project_id = "app"\n')
        copy.notes.append("The app has no config, so supabase/config.toml was added")
    elif (old := copy.files.get("supabase/config.toml")) and b"[inbucket]" in old.content:
        copy.files["supabase/config.toml"] = File(for_cli_3(old.content, explicit_grants=False))
        copy.notes.append("In supabase/config.toml, [inbucket] became [local_smtp], as version 3 of the CLI names it")
    if written := read_config(supabase, {}).get("auth.signing_keys_path", str, ""):
        path = PurePosixPath("supabase", written)
        if not path.is_absolute() and ".." not in path.parts:
            copy.files[str(path)] = File(signing_keys)
            copy.notes.append(f"{path} holds a new key, made for this eval")


def _marks_an_eval_or_a_sweep(path: Path) -> bool:
    if path.name == "PROMPT.md":
        return any(path.with_name(name).exists() for name in ("EVAL.py", "EVAL.yaml", "EVAL.ts", "local", "remote"))
    return path.name == "sweep.json" and any(path.parent.glob("**/record.json"))
