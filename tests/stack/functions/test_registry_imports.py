"""Functions that import packages from a registry on loopback."""

import json

import pytest

from supaevals.attempt.start import start
from supaevals.catalog.app import read_app
from supaevals.core.project import Seed
from supaevals.drafting.incompatibilities import incompatibilities
from supaevals.stack.functions.deno import install_runtime
from supaevals.stack.local.machine import Machine
from supaevals.stack.stack import prepare, serve
from supaevals.toolchain.tools import tool
from tests.stack.functions.test_deploying import call, deploy
from tests.support.attempts import play
from tests.support.cli import supaevals, write_eval, write_files
from tests.support.projects import Hosted
from tests.support.registry import own_registry

SAYS_KIT = "import kit from 'npm:{}'; Deno.serve(() => new Response(kit))"


@pytest.fixture(scope="module", autouse=True)
def installed():
    """While npm still has this machine's own settings."""
    prepare()
    install_runtime()
    Machine().install()
    for name in ("mcp-server", "web-packages"):
        tool(name).install()


@pytest.fixture(scope="module")
def registry(installed):
    with own_registry() as served:
        yield served


@pytest.fixture(scope="module")
def hosted(registry):
    with serve(Seed()) as served:
        yield Hosted(served.stack, served.endpoints)


@pytest.fixture(scope="module")
def api(hosted):
    with hosted.management() as client:
        client.base_url = f"{hosted.at.management_url}/v1/projects/{hosted.at.project_ref}"
        yield client


def test_every_spelling_loads_the_version_that_it_asks_for(registry, hosted, api):
    for major in (1, 2):
        files = {"dist/sub.js": f"export default 'sub {major}'", "dist/raw.js": "export { default } from 'part'"}
        exports = {".": "./index.js", "./sub": "./dist/sub.js"}
        registry.publish("part", f"{major}.0.0")
        registry.publish("@acme/kit", f"{major}.0.0", files, exports=exports, dependencies={"part": str(major)})
    registry.publish("@jsr/acme__tool")
    registry.publish("stripe", "14.0.0")
    registry.publish("native", os=["darwin"], files={"index.js": "throw 1"})
    common = {"index.js": "module.exports = [require('other/package.json').version, typeof require('zod').string]"}
    needs = {"dependencies": {"other": "npm:part@1"}, "peerDependencies": {"zod": ">=3"}}
    registry.publish("old", files=common, type="commonjs", optionalDependencies={"native": "1", "gone": "1"}, **needs)
    loaded = {
        "npm:@acme/kit": "@acme/kit 2.0.0",
        "npm:@acme/kit@1/sub": "sub 1",
        "https://esm.sh/@acme/kit@^1?target=deno": "@acme/kit 1.0.0",
        "https://cdn.skypack.dev/@acme/kit@2/sub": "sub 2",
        "https://cdn.jsdelivr.net/npm/@acme/kit@1.0.0/+esm": "@acme/kit 1.0.0",
        "https://unpkg.com/@acme/kit@1/dist/raw.js": "part 1.0.0",
        "https://unpkg.com/@acme/kit@2/dist/raw.js": "part 2.0.0",
        "https://ga.jspm.io/npm:@acme/kit@1.0.0/dist/raw.js": "part 1.0.0",
        "https://cdn.esm.sh/v135/*@acme/kit@2": "@acme/kit 2.0.0",
        "mapped/sub": "sub 1",
        "part": "part 1.0.0",
        "jsr:@acme/tool@1": "@jsr/acme__tool 1.0.0",
        "npm:stripe@14": "stripe 14.0.0",
        "npm:old": ["1.0.0", "function"],
    }
    code = "".join(f"import m{number} from '{specifier}';" for number, specifier in enumerate(loaded))
    code += "const absent = await import('npm:absent').catch(() => 'absent');"
    code += f"Deno.serve(() => Response.json([{', '.join(f'm{number}' for number in range(len(loaded)))}, absent]))"
    files = {
        "index.ts": code,
        "deno.json": '{"imports": {"mapped": "npm:@acme/kit@1"}}',
        "package.json": '{"dependencies": {"part": ">=1 <2"}}',
    }
    assert deploy(api, "all", files, import_map_path="deno.json").status_code == 201
    assert call(hosted, "all").json() == [*loaded.values(), "absent"]
    assert not [path for path in registry.seen if path.startswith(("zod", "native/"))]


def test_a_cdn_gives_a_commonjs_package_its_named_exports(registry, hosted, api):
    made = "for (const name of ['one', 'two', 'three', 'four']) module.exports[name] = name"
    registry.publish("looped", files={"index.js": made}, type="commonjs")
    compiled = "exports.__esModule = true; exports.default = 'main'"
    registry.publish("compiled", files={"index.js": compiled}, type="commonjs")
    code = """import whole, { one, two as second, OnlyAType } from "https://esm.sh/looped";
        import * as $ from "https://cdn.skypack.dev/looped@1";
        import main from "https://esm.sh/compiled";
        const { four } = await import("https://esm.run/looped");
        Deno.serve((_: OnlyAType) => Response.json([whole.one, one, second, $.three, four, main]))"""
    deploy(api, "named", {"index.ts": code})
    assert call(hosted, "named").json() == ["one", "one", "two", "three", "four", "main"]


def test_a_package_can_start_the_server(registry, hosted, api):
    server = (
        "delete process.env.DEBUG; require('http').createServer((_, response) => response.end('served')).listen(3000)"
    )
    registry.publish("server", files={"index.js": server}, type="commonjs")
    deploy(api, "server", {"index.ts": "import 'npm:server'"})
    assert call(hosted, "server").text == "served"


@pytest.mark.slow
def test_a_dead_registry_is_among_an_apps_incompatibilities(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "down", True)
    files = {"config.toml": "", "functions/mail/index.ts": SAYS_KIT.format("unheard")}
    [found] = incompatibilities(read_app(write_files(tmp_path, files)))
    assert "functions/mail: The function's packages could not be fetched" in found


def test_what_does_not_exist_fails_the_deploy_and_a_dead_registry_is_our_fault(registry, hosted, api, monkeypatch):
    registry.publish("young")
    before = hosted.stack.faults()
    for package, reason in {"yuong": "does not exist", "young@2": "matching '2'", "young@file:..": "Invalid"}.items():
        answer = deploy(api, "wrong", {"index.ts": SAYS_KIT.format(package)})
        assert (answer.status_code, reason in answer.json()["message"]) == (400, True), answer.text
    assert hosted.stack.faults() == before

    monkeypatch.setattr(registry, "down", True)
    assert deploy(api, "wrong", {"index.ts": SAYS_KIT.format("unseen")}).status_code == 502
    assert "the npm registry answered 503" in hosted.stack.faults().crashes[-1].what


def says(package, text, folder="remote"):
    checks = f"checks: [{{name: it answers, as: anon, http: GET /functions/v1/say, contains: {text}}}]"
    return {"EVAL.yaml": checks, f"{folder}/functions/say/index.ts": SAYS_KIT.format(package)}


@pytest.mark.slow
def test_a_record_has_the_versions_and_a_regrade_gets_the_same(tmp_path):
    files = says("kit@1", "kit 1.0.0")
    folder = write_eval(tmp_path / "evals/say", files)
    with own_registry() as first:
        first.publish("kit")
        with start(folder, results=tmp_path / "results") as attempt:
            record = attempt.grade()
    assert (record.outcome, record.packages) == ("passed", {"kit@1": "1.0.0"})

    with own_registry() as later:
        later.publish("kit")
        later.publish("kit", "1.1.0")
        (folder / "EVAL.yaml").write_text(files["EVAL.yaml"].replace("it answers", "it still answers"))
        [again] = supaevals(
            "regrade", "--results", tmp_path / "results", "--evals-dir", folder.parent, "--json"
        ).records
    assert (again["outcome"], again["packages"]) == ("passed", record.packages)
    assert "kit/-/kit-1.0.0.tgz" in later.seen


@pytest.mark.slow
def test_a_workspace_installs_its_lock_file_and_its_functions_import(tmp_path):
    files = says("kit@1", "kit 1.0.0", "local/supabase")
    files["local/supabase/config.toml"] = 'project_id = "app"'
    files["EVAL.yaml"] = (
        files["EVAL.yaml"][:-1] + ", {name: it builds, shell: npm ci && npm run build, contains: bundler 1.0.0}]"
    )
    folder = write_eval(tmp_path, files, "services: [kong, edge-runtime]")
    with own_registry() as registry:
        registry.publish("kit")
        dist = registry.publish("bundler")["dist"]
        locked = {"version": "1.0.0", "resolved": dist["tarball"], "integrity": dist["integrity"]}
        registry.publish("bundler", "1.1.0")
        app = {"name": "app", "dependencies": {"bundler": "^1"}}
        lock = {"lockfileVersion": 3, "packages": {"": app, "node_modules/bundler": locked}}
        build = {"build": "node -p \"require('bundler').default\""}
        (folder / "local/package.json").write_text(json.dumps(app | {"scripts": build}))
        (folder / "local/package-lock.json").write_text(json.dumps(lock))
        record = play(folder).record
    assert (record.outcome, record.packages) == ("passed", {"kit@1": "1.0.0"}), (record.error, record.checks)


@pytest.mark.slow
def test_with_no_network_the_registry_is_not_asked(tmp_path, registry):
    files = says("kept-out", "kept-out")
    registry.publish("kept-out")
    record = play(write_eval(tmp_path, files, "network: none")).record
    assert (record.outcome, record.flags) == ("error", ["not built: Importing npm:kept-out in an Edge Function"])
    assert "kept-out" not in registry.seen


@pytest.mark.slow
@pytest.mark.parametrize(("down", "outcome"), [(True, "error"), (False, "failed")])
def test_a_check_that_meets_a_dead_registry_does_not_fail_the_agent(tmp_path, registry, monkeypatch, down, outcome):
    monkeypatch.setattr(registry, "down", down)
    checks = """checks: [{name: it installs, shell: 'curl --fail "${npm_config_registry}absent"'}]"""
    assert play(write_eval(tmp_path, {"EVAL.yaml": checks})).record.outcome == outcome
