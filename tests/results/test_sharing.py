"""A shared file as untrusted input. tests/attempt/test_confirmation.py confirms real attempts."""

import json
import stat
import zipfile
from random import Random

import pytest

from supaevals.core.errors import InputError
from supaevals.report import addresses
from supaevals.report.site import build_site
from supaevals.results.archive import read_archive
from supaevals.results.boards import choose_boards
from supaevals.results.filters import Filters
from supaevals.results.record import Confirmation, Grade
from supaevals.results.sharing import format
from supaevals.results.sharing.packing import pack
from supaevals.results.standings import standings
from supaevals.upstream.importing import import_from
from tests.support.results import played, stored
from tests.support.sharing import members_of, repacked, with_record, zipped

RECORD = "attempts/1/record.json"


@pytest.fixture
def shared(tmp_path):
    archive = read_archive(stored(tmp_path / "theirs", played("alpha", "P FF")))
    pack(archive, archive.records, tmp_path / "shared.zip", "acme")
    return tmp_path / "shared.zip"


def test_a_shared_sweep_keeps_its_source_and_is_imported_once(tmp_path, shared):
    ours = stored(tmp_path / "ours", played("alpha", "P P"))
    first, again = import_from(str(shared), ours), import_from(str(shared), ours)
    assert (first.new, first.runs, again.new, again.sweep) == (True, 2, False, first.sweep)
    own, theirs = (standings(board)[0] for board in choose_boards(read_archive(ours).records, Filters()))
    assert (own.rate, own.tags, theirs.rate, theirs.tags) == (1, [], 0.5, ["unconfirmed"])
    assert theirs.source.startswith("acme's shared file ")


def test_a_file_cannot_pass_for_confirmed_or_for_ones_own(tmp_path, shared):
    ours = stored(tmp_path / "ours", [own := played("alpha", "P")[0]])
    before = read_archive(ours).records
    claim = {"status": "confirmed", "claimed": {"outcome": "passed", "score": 1}}
    forged = with_record(members_of(shared), 1, id=own.id, source="supaevals", shared_by=None, confirmation=claim)
    import_from(str(repacked(shared, forged)), ours)
    records = read_archive(ours).records
    assert [each for each in records if not each.imported] == before
    assert {each.confirmation_status for each in records if each.imported} == {"unconfirmed"}
    assert len({each.id for each in records}) == 4


def test_the_site_marks_what_is_confirmed(tmp_path, shared):
    import_from(str(shared), ours := tmp_path / "ours")
    archive = read_archive(ours)
    assert ">unconfirmed<" in build_site(archive, Filters(), tmp_path / "site").read_text()
    for record in archive.records:
        record.confirmation = Confirmation(
            status="confirmed", claimed=Grade(outcome=record.outcome, score=record.score)
        )
    assert ">confirmed<" in build_site(archive, Filters(), tmp_path / "site").read_text()
    assert ">confirmed<" in (tmp_path / "site" / addresses.experiment(record)).read_text()
    assert ">confirmed: " in (tmp_path / "site" / addresses.attempt(record)).read_text()


def test_one_senders_file_does_not_hide_anothers(tmp_path, shared):
    import_from(str(shared), ours := tmp_path / "ours")
    import_from(str(repacked(shared, members_of(shared), name="globex")), ours)
    assert [len(board.rows) for board in choose_boards(read_archive(ours).records, Filters())] == [1, 1]


def snapshot(layers=(), **members):
    state = {"layers": [{"name": name, "shared": True} for name in layers]}
    return zipped({"manifest.json": json.dumps({"start": state, "end": state}).encode(), **members})


def test_nothing_that_was_pickled_is_stored(tmp_path, shared):
    members = members_of(shared) | {"attempts/1/snapshot.zip": snapshot(**{"baseline.pickle": b"anything"})}
    import_from(str(repacked(shared, members)), tmp_path / "ours")
    [kept] = (tmp_path / "ours").rglob("snapshot.zip")
    assert zipfile.ZipFile(kept).namelist() == ["manifest.json"]


def refused(tmp_path, file, message):
    ours = tmp_path / "ours"
    ours.mkdir(exist_ok=True)
    with pytest.raises(InputError, match=message):
        import_from(str(file), ours)
    assert list(ours.iterdir()) == []


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"../outside.txt": b"x"}, "no place"),
        ({"/outside.txt": b"x"}, "no place"),
        ({"attempts/1/../../record.json": b"x"}, "no place"),
        ({"sweep.json": b"{}"}, "no place"),
        ({"attempts/9/trajectory.json": b"{}"}, "has no attempts/9/record.json"),
        ({RECORD: b"{"}, "damaged"),
        ({RECORD: b" " * (5 << 20)}, "is over 4 MiB"),
        ({"attempts/1/events.jsonl": bytes(40 << 20), "attempts/2/events.jsonl": bytes(40 << 20)}, "unpacks to over"),
        ({f"layers/{'0' * 32}": b"x"}, "does not match its digest"),
        ({"attempts/3/snapshot.zip": b"no zip"}, "cut short"),
        ({"attempts/3/snapshot.zip": snapshot(["0" * 32])}, "which is missing"),
        ({"attempts/3/snapshot.zip": snapshot(["../../x"])}, "snapshot is damaged"),
        ({"attempts/3/snapshot.zip": snapshot(**{f"layers/{'0' * 32}": bytes(1 << 20)})}, "expand"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_member_refuses_the_whole_file(tmp_path, shared, extra, message):
    refused(tmp_path, repacked(shared, members_of(shared) | extra), message)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"experiment": "../../ours"}, "cannot be a name"),
        ({"eval": "record.json"}, "cannot be a name"),
        ({"experiment": "shared.layers"}, "cannot be a name"),
        ({"eval": "1-1-00000000"}, "collide"),
        ({"sweep": "another"}, "exactly one sweep"),
        ({"started_at": "2999-01-01T00:00:00Z"}, "future"),
        ({"graded_at": "2026-01-01T00:00:00"}, "time zone"),
        ({"seconds": float("nan")}, "no record holds"),
        ({"usage": {"cost": -1}}, "no record holds"),
        ({"run": 0}, "must be from 1"),
        ({"format": 99}, "newer"),
    ],
)
def test_a_bad_record_refuses_the_whole_file(tmp_path, shared, fields, message):
    refused(tmp_path, repacked(shared, with_record(members_of(shared), 1, **fields)), message)


def test_an_attempt_that_is_there_twice_is_refused(tmp_path, shared):
    members = members_of(shared)
    refused(tmp_path, repacked(shared, members | {"attempts/9/record.json": members[RECORD]}), "twice")


def test_a_changed_member_is_refused(tmp_path, shared):
    with zipfile.ZipFile(shared) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    shared.write_bytes(zipped(with_record(members, 2, outcome="passed")))
    refused(tmp_path, shared, "does not match its digest")


def test_a_link_is_refused(tmp_path, shared):
    link = zipfile.ZipInfo("attempts/1/workspace.diff")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(shared, "a") as archive:
        archive.writestr(link, str(tmp_path / "elsewhere"))
    refused(tmp_path, shared, "a link")


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_MEMBERS", "over 2 files"), ("MAX_ATTEMPTS", "over 2 attempts"), ("MAX_FILE_BYTES", "MiB")],
)
def test_the_limits_of_count_and_size_hold(tmp_path, shared, monkeypatch, limit, message):
    monkeypatch.setattr(format, limit, 2)
    refused(tmp_path, shared, message)


def test_a_file_damaged_anywhere_is_imported_whole_or_refused(tmp_path, shared):
    whole, random, outcomes = shared.read_bytes(), Random(1), set()
    for trial in range(200):
        damaged = bytearray(whole)
        damaged[random.randrange(2, len(whole))] = random.randrange(256)
        shared.write_bytes(damaged)
        ours = tmp_path / str(trial)
        ours.mkdir()
        try:
            import_from(str(shared), ours)
        except InputError:
            assert not list(ours.iterdir())
        outcomes.add(len(read_archive(ours).records))
    assert outcomes == {0, 3}


def test_imported_results_are_not_shared_as_ones_own(tmp_path, shared):
    import_from(str(shared), ours := tmp_path / "ours")
    with pytest.raises(InputError, match="only your own"):
        pack(archive := read_archive(ours), archive.records, tmp_path / "again.zip", "us")
