"""A client of the user's own npm registry. No error that it raises reveals an address or a credential."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urljoin

import httpx

from supaevals.sandbox.egress.npmrc import Npmrc
from supaevals.sandbox.egress.refusal import EgressRefused

_ACCEPT = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*"
_MAX_SECONDS = 30


class Upstream:
    def __init__(self, npmrc: Npmrc) -> None:
        self._npmrc = npmrc
        settings = npmrc.settings
        authorities = ssl.create_default_context(cafile=settings["cafile"]) if settings.get("cafile") else True
        verify = settings.get("strict-ssl") != "false" and authorities
        proxy = next((url for key in ("https-proxy", "proxy") if "://" in (url := settings.get(key, ""))), None)
        self._client = httpx.Client(verify=verify, proxy=proxy, follow_redirects=True, timeout=_MAX_SECONDS)

    def registry(self, package: str) -> str:
        return self._npmrc.registry(package)

    @contextmanager
    def ask(self, package: str, address: str) -> Iterator[httpx.Response]:
        """Raises `EgressRefused`, whose status is 404 only if the registry said so."""
        url = urljoin(self.registry(package), address)
        headers = {"accept": _ACCEPT, **self._npmrc.credentials(url)}
        try:
            with self._client.stream("GET", url, headers=headers) as response:
                if response.status_code != 200:
                    status = response.status_code
                    raise EgressRefused(
                        404 if status == 404 else 502, f"the npm registry answered {status} for {package}"
                    )
                yield response
        # The error's text can hold the URL, which can hold a secret.
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise EgressRefused(502, f"the npm registry could not be reached ({type(error).__name__})") from None

    def close(self) -> None:
        self._client.close()
