"""Makes a route's reply to one request."""

import json
import uuid
from collections.abc import Callable, Mapping
from functools import cache

from starlette.responses import Response

from supaevals.core.outside import PLACEHOLDER, OutsideRequest, OutsideRoute

_NO_BODY = (204, 304)


def reply(route: OutsideRoute, request: OutsideRequest, parameters: Mapping[str, str]) -> Response:
    @cache
    def value_of(name: str) -> object:
        value: object = {"uuid": str(uuid.uuid4()), "path": parameters, "query": request.query, "body": request.data}
        for key in name.split("."):
            if isinstance(value, list):
                value = {str(index): each for index, each in enumerate(value)}
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    if route.body is None or route.status in _NO_BODY:
        return Response(None, route.status, route.headers)
    is_text = isinstance(route.body, str)
    try:
        text = _filled_text(route.body, value_of) if is_text else json.dumps(_filled(route.body, value_of))
    except RecursionError:
        return Response("The request's body is nested too deeply", 400)
    content_type = "text/plain" if is_text else "application/json"
    return Response(text.encode(errors="replace"), route.status, route.headers, content_type)


def _filled(data: object, value_of: Callable[[str], object]) -> object:
    """Text that is one placeholder and no more becomes the value itself, so a number stays a number."""
    if isinstance(data, dict):
        return {key: _filled(each, value_of) for key, each in data.items()}
    if isinstance(data, list):
        return [_filled(each, value_of) for each in data]
    if not isinstance(data, str):
        return data
    return value_of(whole[1]) if (whole := PLACEHOLDER.fullmatch(data)) else _filled_text(data, value_of)


def _filled_text(text: str, value_of: Callable[[str], object]) -> str:
    def as_text(value: object) -> str:
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    return PLACEHOLDER.sub(lambda found: as_text(value_of(found[1])), text)
