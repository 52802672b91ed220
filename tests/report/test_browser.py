"""The site as `supaevals web` serves it, in Chromium."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.agents.support import sweep
from tests.support.cli import COMMAND, supaevals
from tests.support.models import Mcp, Say, Shell

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

TABS = ("Standings", "Evals", "Skills and docs", "Cost", "History")


@contextmanager
def served(results):
    """The server must print no traceback, whatever it was asked."""
    command = [COMMAND, "web", "--results", results, "--json"]
    with TemporaryFile() as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as server:
            try:
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()
        errors.seek(0)
        printed = errors.read().decode()
    assert server.returncode == 0 and "Traceback" not in printed, printed


@pytest.fixture(scope="module")
def url(results):
    with served(results) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[loopback_only, "--disable-gpu"])


@pytest.fixture
def page(browser, url):
    """No page may fail to load something, or load it from elsewhere."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("request", lambda request: request.url.startswith(url) or trouble.append(request.url))
    page.on("response", lambda response: response.status < 400 or trouble.append(response.url))
    page.goto(url)
    yield page
    page.close()
    assert not trouble


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def press(page, text):
    """Follows a link by keyboard alone."""
    page.wait_for_load_state()
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.text ?? ''").partition(":")[0] == text:
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return
    pytest.fail(f"Tab never reached {text}")


def test_the_keyboard_leads_from_the_standings_to_the_failed_step(page, markup):
    press(page, "alpha")
    press(page, "Failed the check “strangers see nothing”")
    expect(page.locator(".checks li").first).to_contain_text("failed")
    expect(page.locator(".call.broke")).not_to_be_in_viewport()
    press(page, "step 14 failed")
    expect(page.locator(".call:target").get_by_text(f"syntax error {markup}")).to_be_in_viewport()
    expect(page.locator(".diff .added")).to_have_text(f"+{markup}")
    assert page.title() != "ran" and not page.locator("#planted").count()


def test_a_cell_of_the_grid_opens_its_attempt(page):
    follow(page, "Evals")
    page.get_by_role("row", name="resolve-0").get_by_role("link", name="0/1").click()
    expect(page.locator(".checks")).to_contain_text("strangers see nothing")


def test_filters_combine_and_live_in_the_address(page, url):
    expect(page.locator(".rate")).to_have_text(["83%", "67%", "100%", "0%"])
    follow(page, "resolve")
    follow(page, "auth")
    address = page.url
    page.goto(url)
    page.goto(address)
    expect(page.locator(".rate")).to_have_text(["100%", "0%"])
    follow(page, "Evals")
    expect(page.locator(".filters [aria-current]")).to_have_text(["benchmark", "resolve", "auth", "all"])
    expect(page.locator(".grid th[scope=row]")).to_have_text(["resolve-0"])


def test_filters_are_kept_on_the_way_down_and_back_up_from_the_disk(browser, results, tmp_path):
    with browser.new_page() as page:
        page.goto(supaevals("web", "--results", results, "--out", tmp_path / "a b" / "site", "--json").json["url"])
        for link in ("resolve", "auth", "alpha"):
            follow(page, link)
        expect(page.locator("h1:visible")).to_have_text(["alpha"])
        expect(page.locator(".figures:visible")).to_contain_text("0/1")
        for link in ("resolve-0", "Run 1, attempt 2: failed", "alpha"):
            follow(page, link)
        expect(page.locator(".tags:visible")).to_contain_text("only resolve, auth")
        for link in ("resolve-0", "Run 1, attempt 2: failed", "History"):
            follow(page, link)
        expect(page.locator(".filters [aria-current]")).to_have_text(["benchmark", "resolve", "auth", "all"])


def test_the_tabs_keep_an_experiments_suite(page):
    for link in ("regression", "Odd name?", "eval-0#", "Evals"):
        follow(page, link)
    expect(page.locator(".filters [aria-current]").first).to_have_text("regression")


def test_filters_are_kept_through_names_that_no_file_can_have(page):
    for link in ("regression", "build", "Odd name?", "eval-0#", "Odd name?"):
        follow(page, link)
    expect(page.locator(".tags:visible")).to_contain_text("only build")


def test_on_a_phone_the_filters_leave_the_first_screen_to_the_results(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.reload()
    expect(page.locator(".standings tbody tr").first).to_be_in_viewport(ratio=1)
    page.get_by_text("Filters: benchmark").click()
    follow(page, "resolve")
    expect(page.locator(".filters summary")).to_have_text("Filters: benchmark, resolve")


def test_all_text_has_the_contrast_that_wcag_aa_asks(page):
    faint_text = Path(__file__).with_name("faint_text.js").read_text()
    for link in ("resolve", *TABS, "Standings", "alpha", "resolve-0", "Run 1, attempt 2: failed"):
        follow(page, link)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(faint_text) == [], (link, scheme)
    page.evaluate("document.querySelector('h1').style.opacity = 0.3")
    assert page.evaluate(faint_text) == ["resolve-0"]


def test_the_attempt_page_shows_what_a_real_agent_did(browser, tmp_path):
    mistake = Mcp("execute_sql", {"project_id": "{{REF}}", "query": "select * from bookmark"})
    script = Mcp("list_projects"), mistake, Shell("echo 'a new line' > notes.md"), Say("I gave up.")
    swept = sweep(tmp_path, {"agent": "claude-code", "model": "claude-sonnet-5"}, script)
    with browser.new_page() as page:
        page.goto(supaevals("web", "--results", swept.results, "--out", tmp_path / "site", "--json").json["url"])
        for link in ("trial", "Run 1, attempt 1: failed"):
            follow(page, link)
        page.locator("a.outcome.failed").click()
        expect(page.locator(".call:target")).to_contain_text("mcp__supabase__execute_sql")
        expect(page.locator(".call:target details")).to_contain_text("does not exist")
        expect(page.locator(".steps > li").last).to_contain_text("I gave up.")
        expect(page.locator(".diff .added")).to_have_text("+a new line")
        cost = swept.record["usage"]["cost"]
        shown = page.locator(".facts dt:text-is('cost') + dd").inner_text()
        assert cost > 0 and float(shown.removeprefix("$")) == pytest.approx(cost, abs=0.005)


def test_controls_are_pinned_below_the_models_and_named(page):
    expect(page.locator("td.rank")).to_have_text(["1\N{EN DASH}2", "1\N{EN DASH}2", "control", "control"])
    expect(page.locator("tr.control small")).to_have_text(["scripted control, no model"] * 2)


def test_every_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for link in (*TABS, "Standings", "alpha", "resolve-0", "Run 1, attempt 2: failed"):
        follow(page, link)
        expect(page.locator("h1")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, link


def test_it_follows_the_systems_light_or_dark(page):
    for scheme, background in (("light", "rgb(247, 248, 247)"), ("dark", "rgb(15, 19, 18)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", background)


def test_the_server_answers_only_to_loopbacks_names(url):
    assert httpx.get(url, headers={"Host": "elsewhere.test"}, trust_env=False, timeout=60).status_code == 400


def test_a_missing_page_is_a_404_that_leads_back(url):
    reply = httpx.get(f"{url}no/such.html", trust_env=False, timeout=60)
    assert reply.status_code == 404 and 'href="/"' in reply.text


def test_an_odd_request_is_answered_and_prints_no_traceback(results):
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAA\r\n"
    expected = {
        ("GET /%00", ""): 404,
        ("GET /%ff%fe", ""): 404,
        (f"GET /{'x' * 5000}", ""): 404,
        ("GET /../record.json", ""): 404,
        ("GET /index.html/more", ""): 404,
        ("HEAD /missing", ""): 404,
        ("OPTIONS *", ""): 404,
        ("POST /", ""): 405,
        ("GET /", "Range: bytes=99999999-\r\n"): 416,
        ("GET /", "Range: lines\r\n"): 400,
        ("GET /", "If-Modified-Since: never\r\n"): 200,
        ("GET /", upgrade): 200,
        ("GET http://127.0.0.1", ""): 400,
        ("nonsense", ""): 400,
    }
    with served(results) as url:
        found = {}
        for start, headers in expected:
            with socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60) as connection:
                connection.sendall(f"{start} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
                with connection.makefile("rb") as reply:
                    found[start, headers] = int(reply.readline().split()[1])
    assert found == expected
