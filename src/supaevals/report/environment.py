"""Jinja with escaping always on, and without two costs that add up over tens of thousands of pages."""

from collections.abc import MutableMapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup


def escape(value: object) -> str:
    """Escape a value that goes straight into a page. Jinja's function also wraps it, which takes most of its time."""
    if isinstance(value, Markup):
        return value
    text = str(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&#34;").replace("'", "&#39;")


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")


class SiteEnvironment(Environment):
    code_generator_class = _Generator

    def __init__(self) -> None:
        super().__init__(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every page copies its template's globals, and Jinja's own ChainMap is slow to copy."""
        return super().make_globals(d) if d else self.globals
