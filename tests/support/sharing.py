"""Changes a shared file as a dishonest sender could."""

import hashlib
import io
import json
import zipfile

from supaevals.results.sharing.format import INDEX


def members_of(file):
    with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != INDEX}


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_record(members, number, **fields):
    name = f"attempts/{number}/record.json"
    return members | {name: json.dumps(json.loads(members[name]) | fields).encode()}


def repacked(file, members, name="acme"):
    """Writes the members over the file, with an index that agrees with them."""
    digests = {member: hashlib.sha256(content).hexdigest() for member, content in members.items()}
    file.write_bytes(zipped(members | {INDEX: json.dumps({"format": 1, "name": name, "files": digests}).encode()}))
    return file
