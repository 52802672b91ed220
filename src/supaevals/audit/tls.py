"""Makes a connection to another machine verify the server, unless the user has chosen an sslmode."""

import configparser
import ipaddress
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

import certifi
from psycopg import pq

_VERIFYING = ("verify-ca", "verify-full")


def tls_settings(given: Mapping[str, str], certificate: Path | None = None) -> dict[str, str]:
    """Return the settings to add to those of the URL. A certificate asks for verification on this machine too."""
    settings = _effective(given)
    added = {"sslrootcert": str(certificate)} if certificate else {}
    if not settings.get("sslmode") and (certificate or _is_remote(given)):
        # libpq prefers GSS encryption to TLS, and then looks at no certificate.
        added |= {"sslmode": "verify-full", "gssencmode": settings.get("gssencmode") or "disable"}
    has_roots = (settings | added).get("sslrootcert") or _users_file("root.crt", ".postgresql/root.crt").is_file()
    if (settings | added).get("sslmode") == "verify-full" and not has_roots:
        added["sslrootcert"] = certifi.where()
    return added


def is_unverified(given: Mapping[str, str]) -> bool:
    """Whether the user has turned verification off for a server on another machine."""
    return _is_remote(given) and (_effective(given).get("sslmode") or "verify-full") not in _VERIFYING


def _is_remote(given: Mapping[str, str]) -> bool:
    service = _service(given)
    # The driver looks up a host from the environment before libpq reads the service's, so either may be used.
    return service is None or not (_is_local(_effective(given)) and _is_local({**_environment(), **given}))


def _is_local(settings: Mapping[str, str]) -> bool:
    places = zip_longest(settings.get("hostaddr", "").split(","), settings.get("host", "").split(","))
    return all(_is_this_machine(address or host or "") for address, host in places)


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return (getattr(address, "ipv4_mapped", None) or address).is_loopback
    return host.lower() in ("", "localhost") or host.startswith(("/", "@"))


def _effective(given: Mapping[str, str]) -> dict[str, str]:
    return {**_environment(), **(_service(given) or {}), **given}


def _environment() -> dict[str, str]:
    names = {each.keyword.decode(): each.envvar.decode() for each in pq.Conninfo.parse(b"") if each.envvar}
    return {key: os.environ[name] for key, name in names.items() if name in os.environ}


def _service(given: Mapping[str, str]) -> dict[str, str] | None:
    """Return the settings of the connection's service, or None if it has one that only libpq can find."""
    if not (name := given.get("service") or os.environ.get("PGSERVICE")):
        return {}
    services = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, UnicodeError):
        services.read(os.environ.get("PGSERVICEFILE") or _users_file(".pg_service.conf", ".pg_service.conf"))
        return dict(services.items(name))
    return None


def _users_file(on_windows: str, elsewhere: str) -> Path:
    if os.name == "nt":
        return Path(os.environ.get("APPDATA", ""), "postgresql", on_windows)
    return Path.home() / elsewhere
