"""The harness's side of an import, against a registry on loopback. Nothing is booted."""

import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supaevals.stack.functions.packages import registry_import
from supaevals.stack.npm import limits, releases
from supaevals.stack.npm.installer import Installer
from supaevals.stack.npm.requests import (
    CannotInstall,
    Installed,
    InstallPackages,
    NoSuchPackage,
    RegistryFailed,
    Wanted,
)
from tests.support.registry import TOKEN, Registry, own_registry


@pytest.fixture
def registry(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPAEVALS_CACHE", str(tmp_path / "cache"))
    with own_registry() as served:
        yield served


def install(name, range="", versions=None):
    return Installer().answer(InstallPackages((Wanted(name, range),), (), versions or {}))


@pytest.mark.parametrize(
    ("written", "package", "path"),
    [
        ("npm:drizzle-orm@^0.44/pg-core", "drizzle-orm@^0.44", "/pg-core"),
        ("npm:/@acme/kit/index.js", "@acme/kit@*", "/index.js"),
        ("npm:@supabase/supabase-js@2.39.3", "@supabase/supabase-js@2.39.3", ""),
        ("https://esm.sh/v135/stripe@%5E14?target=deno", "stripe@^14", ""),
        ("https://esm.sh/resend@4.0.0/denonext/resend.mjs", "resend@4.0.0", ""),
        ("https://cdn.jsdelivr.net/npm/date-fns@3/locale/+esm", "date-fns@3", "/locale"),
        ("https://cdn.skypack.dev/nanoid@next?dts", "nanoid@next", ""),
        ("jsr:@std/csv@1/parse", "@jsr/std__csv@1", "/parse"),
        ("jsr:@hono/hono@3", "hono@3", ""),
    ],
)
def test_a_spelling_names_a_package(written, package, path):
    found = registry_import(written)
    assert (str(found.package), found.path) == (package, path)


@pytest.mark.parametrize(
    "written", ["npm:zod", "npm:jose@>=5", "jsr:@supabase/supabase-js@2", "jsr:@std/http", "https://esm.sh/gh/a/b"]
)
def test_the_registry_is_not_asked_for_what_is_pinned_or_is_no_package(written):
    assert registry_import(written) is None


def test_a_range_means_what_it_does_to_npm(registry):
    for version, tag in [("1.2.0", "old"), ("1.10.0", "old"), ("2.0.0", "latest"), ("2.1.0", "a"), ("3.0.0-b.1", "b")]:
        registry.publish("kit", version, tag=tag)
    meant = {"": "2.0.0", "^2": "2.0.0", "1": "1.10.0", "~1.2": "1.2.0", ">2.0.0 <4": "2.1.0", "b": "3.0.0-b.1"}
    assert {each: install("kit", each).versions.popitem()[1] for each in meant} == meant
    for missing in (install("kit", "4"), install("kit", "nightly"), install("kot")):
        assert isinstance(missing, NoSuchPackage)


def test_chosen_versions_outlast_new_releases_and_need_no_registry_once_cached(registry, monkeypatch):
    monkeypatch.setattr(releases, "FRESH_SECONDS", 0)
    registry.publish("part")
    registry.publish("kit", dependencies={"part": "^1"})
    first = install("kit")
    registry.publish("part", "1.1.0")
    assert install("kit").versions == {"kit@*": "1.0.0", "part@^1": "1.1.0"}
    registry.down = True
    assert install("kit", versions=first.versions) == first
    assert isinstance(install("kit"), RegistryFailed)


def test_a_failing_registry_is_never_taken_for_a_missing_package(registry):
    registry.publish("garbled", dist={"integrity": "sha512-AAAA"})
    registry.publish("lost")
    del registry.pages["lost/-/lost-1.0.0.tgz"]
    registry.pages["portal"] = b"<html>Sign in</html>"
    answers = [install(name) for name in ("garbled", "lost", "portal")] + [install("gone", "", {"gone@*": "1.0.0"})]
    registry.down = True
    for answer in [*answers, install("any")]:
        assert isinstance(answer, RegistryFailed)
        assert TOKEN not in str(answer) and "127.0.0.1" not in str(answer)
    assert isinstance(install("@jsr/std__csv"), CannotInstall)


def test_nothing_but_the_registrys_packages_is_fetched(registry, tmp_path):
    with Registry() as other:
        other.timeout = 0
        places = [f"{other.url}a.tgz", f"git+{other.url}a.git", f"file:{tmp_path}", "../a", "..", "a/b", "npm:../a@1"]
        for place in places:
            assert isinstance(install("kit", place), NoSuchPackage)
        for name in (other.url, "--global", "../a", "@a/..", "-/whoami", "a?b", "a%2Fb", "a\n"):
            assert isinstance(install(name), NoSuchPackage)
        assert registry.seen == []

        registry.publish("part", dist={"tarball": f"{other.url}a.tgz"})
        for number, needs in enumerate([*({"part": place} for place in places), {"../../a": "npm:part@1"}]):
            registry.publish(f"kit{number}", dependencies=needs)
            assert isinstance(install(f"kit{number}"), CannotInstall)
        assert isinstance(install("part"), Installed)
        other.handle_request()
        assert other.seen == []


def test_only_plain_files_within_a_package_are_unpacked_and_no_script_runs(registry, tmp_path):
    link = tarfile.TarInfo("package/out")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    members = [link, tarfile.TarInfo("package/out/kept"), tarfile.TarInfo("package/../../../../../escaped")]
    registry.publish("kit", members=members, scripts={"postinstall": f"touch {tmp_path}/ran"})
    installed = install("kit")
    folder = installed.folder / installed.places[Wanted("kit", "")]
    assert {str(path.relative_to(folder)) for path in folder.rglob("*")} == {
        "index.js",
        "package.json",
        "out",
        "out/kept",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("MAX_PACKAGES", 1),
        ("MAX_FILES", 4),
        ("MAX_UNPACKED_BYTES", 50_000),
        ("MAX_RESPONSE_BYTES", 100),
        ("MAX_REQUESTS_AN_ATTEMPT", 3),
        ("MAX_BYTES_AN_ATTEMPT", 50_000),
    ],
)
def test_each_limit_holds(registry, monkeypatch, limit, value):
    registry.publish("part", files={"large": "0" * 100_000}, dependencies={"kit": "1"})
    registry.publish("kit", dependencies={"part": "1"})
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, value)
        assert isinstance(install("kit"), CannotInstall)
    assert isinstance(install("kit"), Installed)


@given(st.lists(st.sampled_from([*"a@/.-^~<>=|*x1 :%\\", "..", "%2e", "%2F", "||", " - "]), max_size=12).map("".join))
def test_a_valid_package_is_a_plain_name_and_its_range_can_be_asked(text):
    for written in (f"npm:{text}", f"npm:a@{text}", f"jsr:@{text}", f"https://esm.sh/{text}"):
        if (found := registry_import(written)) and found.package.is_valid:
            parts = found.package.name.split("/")
            assert len(parts) <= 2 and not any(part[0] == "." or set(part) & set(":%\\ ") for part in parts)
            assert found.package.allows("1.1.1") in (True, False)
