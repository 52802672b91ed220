from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from supaevals.report.markdown import as_html

PIECES = [
    *"[]()<>!`*\"'\n |#\\:",
    *("<script>", "<img src=x onerror=y>", "![a](https://x.test/a.png)", "[a](", "[a]: ", "```", "&#106;avascript:x"),
    *("javascript:x", "JaVa\tScript:x", "data:text/html,x", "//x.test", "https://x.test", "<!--", "\n|a|\n|:-|\n"),
]
TEXT_TAGS = {"p", "em", "strong", "code", "pre", "blockquote", "ul", "ol", "li", "h4", "hr", "br", "a"}
TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}


def test_lines_flow_and_code_is_marked():
    assert as_html("# Fix\nUse `notes`,\nplease.") == "<h4>Fix</h4>\n<p>Use <code>notes</code>,\nplease.</p>\n"


def test_nothing_that_the_agent_read_is_hidden():
    shown = as_html("Call <project>.\n\n<!-- secretly -->\n\n[note]: https://x.test/b\n\n[run](javascript:x)")
    assert all(text in shown for text in ("&lt;project&gt;", "secretly", "[note]: https", "[run](javascript:x)"))


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_makes_a_script_an_image_or_a_link_off_the_web(text):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attrs):
            given = dict(attrs)
            assert tag in TEXT_TAGS | TABLE_TAGS and given.keys() <= {"href", "rel", "title", "class", "style"}
            assert tag != "a" or given["href"] == "" or given["href"].startswith("https://")

    Checker().feed(str(as_html(text)))
