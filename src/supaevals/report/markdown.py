"""Prompts and reports as HTML. They come from users, agents and imported files, so none of their markup is trusted."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


# An image would be loaded from another host. A link's definition would vanish from the page, though the agent read it.
_PARSER = _Parser("commonmark", {"html": False}).enable("table").disable(["image", "reference"])


@lru_cache(maxsize=1024)
def as_html(text: str) -> Markup:
    """Raw HTML stays text, an image becomes a link, and only web addresses are linked."""
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"  # The page's own headings rank above those of the text.
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "nofollow noreferrer")
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))
