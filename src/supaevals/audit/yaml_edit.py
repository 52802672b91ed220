"""Adds an entry to a YAML list by editing the text, so that comments and layout stay."""

import json
import re
from collections.abc import Mapping, Sequence

import yaml

from supaevals.catalog.files import fold

_NULL = "tag:yaml.org,2002:null"


def with_entry(text: str, keys: Sequence[str], entry: str, synonyms: Mapping[str, str]) -> str:
    """Add the entry to the list that the keys lead to, making whatever is missing on the way."""
    is_plain = re.fullmatch(r"[A-Za-z_][\w.-]*", entry) and entry.lower() != "null"
    item = entry if is_plain else json.dumps(entry)
    node = yaml.compose(text, yaml.SafeLoader)
    if node is None or node.tag == _NULL:
        return text + "\n" * (not text.endswith("\n") and bool(text)) + _block(keys, item, 0) + "\n"
    while keys and isinstance(node, yaml.MappingNode):
        found = (value for key, value in node.value if fold(synonyms.get(fold(key.value), key.value)) == fold(keys[0]))
        if (child := next(found, None)) is None:
            break
        node, keys = child, keys[1:]
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, yaml.ScalarNode):
        value = _flow(keys, item) if node.tag == _NULL else f"[{json.dumps(node.value)}, {item}]"
        return text[:start] + " " * (start == end) + value + text[end:]
    assert isinstance(node, yaml.CollectionNode)
    if node.flow_style:
        added = _flow(keys, item)[1:-1]
        place = _end(node.value[-1]) if node.value else start + 1
        return text[:place] + ", " * bool(node.value) + added + text[place:]
    indent = node.start_mark.column
    added = _block(keys, item, indent) if keys else " " * indent + f"- {item}"
    place = (text + "\n").index("\n", _end(node.value[-1]))
    return f"{text[:place]}\n{added}{text[place:]}"


def _end(item: yaml.Node | tuple[yaml.Node, yaml.Node]) -> int:
    """Return where the item's last value ends. A block's own end lies beyond the comments that follow it."""
    node = item[1] if isinstance(item, tuple) else item
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(node.value[-1])
    return int(node.end_mark.index)


def _block(keys: Sequence[str], item: str, indent: int) -> str:
    return "\n".join(f"{' ' * (indent + 2 * depth)}{key}:" for depth, key in enumerate(keys)) + f" [{item}]"


def _flow(keys: Sequence[str], item: str) -> str:
    return f"{{{keys[0]}: {_flow(keys[1:], item)}}}" if keys else f"[{item}]"
