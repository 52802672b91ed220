"""The site's Atom feed: the digest of each of the last days that have results."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from supaevals.core.digest import digest
from supaevals.core.text import visible
from supaevals.report import addresses
from supaevals.report.digest.digest import Digest
from supaevals.report.digest.leaders import leaders
from supaevals.report.digest.movement import movements, sweeps_by_series
from supaevals.results.filters import Filters
from supaevals.results.record import Record

FEED = "feed.xml"
MAX_DAYS = 14

_ATOM = "http://www.w3.org/2005/Atom"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def feed(records: Sequence[Record]) -> str:
    """The feed depends on the records alone, so a rebuild of the site shows a reader nothing as new."""
    series = dict(sorted(sweeps_by_series(records).items()))
    days = sorted({each.day for sweeps in series.values() for each in sweeps} - {date.min}, reverse=True)[:MAX_DAYS]
    root = Element("feed", xmlns=_ATOM)
    # The site does not know its own address, so the first sweep tells this feed from others.
    _add(root, id=f"urn:supaevals:feed:{digest(records[0].sweep if records else '')}", title="supaevals digest")
    updated = SubElement(root, "updated")
    _add(SubElement(root, "author"), name="supaevals")
    SubElement(root, "link", href=addresses.FRONT_PAGE)
    moments = []
    for day in days:
        until = {key: [each for each in sweeps if each.day <= day] for key, sweeps in series.items()}
        today = {key: sweeps for key, sweeps in until.items() if sweeps and sweeps[-1].day == day}
        # Only the newest entry says who leads, since the standings are those of now.
        ahead = leaders(records, Filters(), {(name, suite) for name, _, suite in today}) if day == days[0] else []
        found = Digest(day, movements(list(today.values())), ahead)
        ran = [sweeps[-1].records[-1] for sweeps in today.values()]
        moments.append(max(record.started_at.astimezone(UTC) for record in ran if record.started_at))
        entry = SubElement(root, "entry")
        name = digest(*sorted({record.sweep for record in ran}))
        _add(entry, id=f"urn:supaevals:digest:{day}:{name}", title=found.headline, updated=_stamp(moments[-1]))
        _add(entry, published=_stamp(datetime.combine(day, time(), UTC)))
        SubElement(entry, "link", href=addresses.FRONT_PAGE)
        SubElement(entry, "content", type="html").text = "".join(f"<p>{escape(line)}</p>" for line in found.lines)
    updated.text = _stamp(max(moments, default=_EPOCH))
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + visible(tostring(root, encoding="unicode")) + "\n"


def _add(parent: Element, **children: str) -> None:
    for name, text in children.items():
        SubElement(parent, name).text = text


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
