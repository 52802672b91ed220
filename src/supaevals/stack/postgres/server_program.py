"""The `postgres` program, changed to let `postgres` create event triggers and publications of many tables.

Supabase allows those through supautils, a C library that no registry has. SQL has no hook for these statements, so a
copy of the program asks "may this role create databases?" where the original asks "is this role a superuser?". The
two functions have one signature, and only the addresses in four calls differ. event_triggers.sql keeps it safe.
"""

import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from supaevals.core.digest import digest
from supaevals.toolchain.cache import built
from supaevals.toolchain.tools import tool

_CALLERS = (b"CreateEventTrigger", b"CreatePublication", b"AlterPublication")
_OLD, _NEW = b"superuser", b"have_createdb_privilege"

_ARM64 = 183
_DYNAMIC_SYMBOLS = 11


@cache
def server_program() -> Path:
    name = f"postgres-server-{digest(tool('postgres').digest, Path(__file__))}"
    return built(name, _write) / "postgres"


def _write(folder: Path) -> None:
    original = (tool("postgres").install() / "bin/postgres").read_bytes()
    (folder / "postgres").write_bytes(redirected(original))
    (folder / "postgres").chmod(0o755)


def redirected(program: bytes) -> bytes:
    functions = dict(_functions(program))
    call = _arm_call if struct.unpack_from("<H", program, 18)[0] == _ARM64 else _x86_call
    old, new, changed = functions[_OLD].start, functions[_NEW].start, bytearray(program)
    for caller in _CALLERS:
        for place in functions[caller]:
            if program.startswith(instruction := call(place, old), place):
                changed[place : place + len(instruction)] = call(place, new)
    return bytes(changed)


def _x86_call(place: int, target: int) -> bytes:
    return struct.pack("<Bi", 0xE8, target - place - 5)


def _arm_call(place: int, target: int) -> bytes:
    return struct.pack("<I", 0x94000000 | (target - place) >> 2 & 0x03FFFFFF)


def _functions(program: bytes) -> Iterator[tuple[bytes, range]]:
    """Each name that a 64-bit ELF file exports, with the place of its bytes in the file."""
    table, entry_size, count = struct.unpack_from("<Q10xHH", program, 40)
    sections = [struct.unpack_from("<4xI8xQQQI", program, table + index * entry_size) for index in range(count)]
    [(start, size, link)] = [each[2:] for each in sections if each[0] == _DYNAMIC_SYMBOLS]
    names = sections[link][2]
    for name, section, address, length in struct.iter_unpack("<I2xHQQ", program[start : start + size]):
        if 0 < section < count:
            place = address - sections[section][1] + sections[section][2]
            yield program[names + name : program.index(0, names + name)], range(place, place + length)
