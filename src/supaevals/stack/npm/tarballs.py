"""Checks a release's tarball, and unpacks its plain files into the cache."""

import base64
import gzip
import hashlib
import io
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

from supaevals.core.digest import digest
from supaevals.stack.npm import limits
from supaevals.stack.npm.releases import Release, Releases
from supaevals.stack.npm.requests import CannotInstall, RegistryFailed
from supaevals.toolchain.cache import built

_BLOCK_BYTES = 4096
"""What a file or a folder takes on a disk, at the least."""


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    files: int
    size: int


def unpacked(release: Release, releases: Releases, allowance: limits.Allowance) -> Unpacked:
    def build(folder: Path) -> None:
        try:
            packed = releases.tarball(release)
            _check_integrity(release, packed)
            (folder / "size").write_text("{} {}".format(*_unpack(release, packed, folder / "package", allowance)))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    key = digest(releases.cache_key(release.name), release.version, release.dist.integrity or release.dist.shasum)
    folder = built(f"npm/packages/{key}", build)
    files, size = map(int, (folder / "size").read_text().split())
    return Unpacked(folder / "package", files, size)


def _check_integrity(release: Release, packed: bytes) -> None:
    promised = release.dist.integrity.split() or release.dist.shasum.lower().split()
    kinds = ("sha512", "sha384", "sha256", "sha1")
    hashes = (f"{kind}-{base64.b64encode(hashlib.new(kind, packed).digest()).decode()}" for kind in kinds)
    if promised and not any(each in promised for each in hashes) and hashlib.sha1(packed).hexdigest() not in promised:
        raise RegistryFailed(f"the files of {release.id} do not match the registry's checksum")


def _unpack(release: Release, packed: bytes, folder: Path, allowance: limits.Allowance) -> tuple[int, int]:
    """Return the count and the size of the files. As in npm, links and paths that leave the folder are left out."""
    files = size = 0
    folder.mkdir()
    try:
        # It is inflated first, and within the limit, because `tarfile` reads a header of any size into memory.
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as inflating, TemporaryFile(dir=folder.parent) as plain:
            while chunk := inflating.read(1 << 20):
                allowance.spend(size=len(chunk))
                plain.write(chunk)
                check_size(0, plain.tell())
            plain.seek(0)
            with tarfile.open(fileobj=plain, mode="r:") as archive:
                for member in archive:
                    files, size = files + 1, size + max(member.size, 0)
                    check_size(files, size)
                    parts = PurePosixPath(member.name.lstrip("/")).parts[1:]
                    if member.isreg() and not member.issparse() and parts and ".." not in parts:
                        allowance.spend(
                            size=_BLOCK_BYTES * (1 if folder.joinpath(*parts[:-1]).is_dir() else len(parts))
                        )
                        _write(archive, member, folder.joinpath(*parts))
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
        raise CannotInstall(f"the tarball of {release.id} cannot be read") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise CannotInstall(f"{release.id} has a file and a folder of one name") from None
    return files, size


def _write(archive: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = archive.extractfile(member)
    assert content
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


def check_size(files: int, size: int) -> None:
    if files > limits.MAX_FILES or size > limits.MAX_UNPACKED_BYTES:
        raise CannotInstall(f"over {limits.MAX_FILES} files or {limits.MAX_UNPACKED_BYTES >> 20} MiB of packages")
