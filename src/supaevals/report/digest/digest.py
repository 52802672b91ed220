"""Puts a day's movements, the leaders and the releases into plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from supaevals.report.digest.leaders import Leader, leaders
from supaevals.report.digest.movement import Flip, Movement, movements, sweeps_by_series
from supaevals.results.filters import Filters
from supaevals.results.formats import escaped
from supaevals.results.record import OWN_SOURCE, Record
from supaevals.results.runs import grouped
from supaevals.results.wording import count, joined, listed, percent

if TYPE_CHECKING:
    from supaevals.report.digest.releases import Release

_LARGE_MOVE = 0.5
"""A rate that moved this far gets a sentence even if the evals are too few to rule out luck."""
_MOST_NAMED = 5


@dataclass(frozen=True)
class Digest:
    day: date | None
    """The day of the newest results in it."""
    movements: list[Movement]
    leaders: list[Leader] = field(default_factory=list)
    releases: "list[Release] | None" = None
    """None if they were not asked for."""

    @property
    def beyond_luck(self) -> bool:
        return any(each.beyond_luck or each.effort or _real_flips(each) for each in self.movements)

    @property
    def quiet(self) -> bool:
        is_released = any(each.status == "new release" for each in self.releases or ())
        return not (is_released or any(map(_is_news, self.movements)))

    @property
    def headline(self) -> str:
        if not self.movements:
            return "There are no new results"
        if not any(each.before_rate is not None for each in self.movements):
            return f"The results of {self.day} have nothing to be compared with"
        return f"{'Something' if self.beyond_luck else 'Nothing'} moved by more than luck in the results of {self.day}"

    @property
    def lines(self) -> list[str]:
        """One line on a quiet day."""
        releases, lucky = list(_release_sentences(self.releases)), list(_lucky_flips(self.movements))
        if self.quiet:
            start = f"A quiet day: {self.headline[0].lower()}{self.headline[1:]}."
            return [" ".join([start, *lucky, *releases])]
        return [f"{self.headline}.", *_news(self.movements), *lucky, *_leads(self.leaders), *releases]

    def markdown(self) -> str:
        first, *rest = map(escaped, self.lines)
        return "\n".join([f"**{first}**", "", *(f"- {line}" for line in rest)] if rest else [first]) + "\n"


def digest_of(
    records: Sequence[Record], filters: Filters, since: date | None = None, releases: "list[Release] | None" = None
) -> Digest:
    """Covers the last day of results of each publisher, or with `since`, every experiment that has run since."""
    # A sweep or a source that was asked for is the last one, and is still compared with those before it.
    asked = filters.only("sweep", "source")
    others = Filters({facet: names for facet, names in filters.wanted.items() if facet not in asked.wanted})
    series = {}
    for key, sweeps in sorted(sweeps_by_series(others.keep(records)).items()):
        if ends := [number for number, each in enumerate(sweeps, 1) if asked.allow(each.records[0])]:
            series[key] = sweeps[: ends[-1]]
    last = {name: max(series[key][-1].day for key in keys) for name, keys in grouped(series, lambda k: k[0]).items()}
    series = {key: sweeps for key, sweeps in series.items() if sweeps[-1].day >= (since or last[key[0]])}
    day = max((sweeps[-1].day for sweeps in series.values()), default=None)
    found = leaders(records, filters, {(name, suite) for name, _, suite in series})
    return Digest(day, movements(list(series.values())), found, releases)


def _real_flips(each: Movement) -> list[Flip]:
    return [flip for flip in each.flips if flip.beyond_luck]


def _moved_far(each: Movement) -> bool:
    return each.before_rate is not None and round(abs((each.after_rate or 0) - each.before_rate), 9) >= _LARGE_MOVE


def _is_news(each: Movement) -> bool:
    moved = each.beyond_luck or _moved_far(each) or _real_flips(each) or each.effort
    return bool(moved or each.changes or each.gaps or not each.previous_sweep)


def _where(suite: str, source: str) -> str:
    return f"the {suite} suite" + ("" if source == OWN_SOURCE else f" from {source}")


def _news(found: Sequence[Movement]) -> Iterator[str]:
    for each in sorted(found, key=lambda each: not each.beyond_luck):
        where = _where(each.suite, each.source)
        if each.beyond_luck or _moved_far(each):
            verb = "rose" if (each.after_rate or 0) > (each.before_rate or 0) else "fell"
            luck = "That is more than luck." if each.beyond_luck else "With so few runs, that could be luck."
            yield (
                f"{each.experiment} {verb} from {percent(each.before_rate)} to {percent(each.after_rate)} on "
                f"{count(each.evals, 'eval')} of {where}. {luck}" + "".join(f" {x}" for x in _flip_sentences(each))
            )
        else:
            for flip in _real_flips(each):
                was, now = ("{} of {}".format(*tally) for tally in (flip.before, flip.after))
                yield f"On {flip.eval}, {each.experiment} went from {was} passes to {now}. That is more than luck."
        if each.effort:
            yield f"On {where}, {each.experiment} {joined(each.effort)}. That is more than luck."
    for said, same in grouped(found, lambda each: tuple(each.changes)).items():
        if said:
            changed = "; ".join(text.rstrip(".").replace("The ", "the ", 1).replace(" → ", " became ") for text in said)
            yield f"What changed for {listed(each.experiment for each in same)}: {changed}."
    for gap, owners in grouped(((gap, each) for each in found for gap in each.gaps), lambda pair: pair[0]).items():
        yield f"Evidence is missing for {listed(each.experiment for _, each in owners)}: {gap}."
    first = [each for each in found if not each.previous_sweep and each.evals]
    for where, same in grouped(first, lambda each: _where(each.suite, each.source)).items():
        best = sorted(same, key=lambda each: -(each.after_rate or 0))
        rates = [f"{each.experiment} passes {percent(each.after_rate)}" for each in best]
        yield f"First results on {where}: {_some(rates)}."


def _flip_sentences(each: Movement) -> Iterator[str]:
    for better, word in ((False, "worse"), (True, "better")):
        if evals := [flip.eval for flip in each.flips if flip.better == better]:
            yield f"Flipped for the {word}: {listed(evals, _MOST_NAMED)}."


def _lucky_flips(found: Sequence[Movement]) -> Iterator[str]:
    """The flips that no other sentence names. An eval that flipped for several experiments comes first."""
    untold = (each for each in found if not (each.beyond_luck or _moved_far(each)))
    flips = [(flip, each.experiment) for each in untold for flip in each.flips if not flip.beyond_luck]
    groups = grouped(flips, lambda pair: (pair[0].better, pair[0].eval))
    named = [
        f"{eval} ({'up' if better else 'down'} for {listed((name for _, name in same), 2)})"
        for (better, eval), same in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    if named:
        yield f"Luck could explain {'these flips' if len(named) > 1 else 'this flip'}: {_some(named)}."


def _leads(found: Sequence[Leader]) -> Iterator[str]:
    for where, stages in grouped(found, lambda each: _where(each.suite, each.source)).items():
        if not any(each.rivals or len(each.experiments) > 1 for each in stages):
            rates = [f"{each.stage} {each.experiments[0]} ({percent(each.rate)})" for each in stages]
            yield f"On {where}, each stage has only one experiment that can be ranked: {', '.join(rates)}."
            continue
        real = [each.stage for each in stages if each.beyond_luck]
        luck = f"The lead in {joined(real)} is more than luck." if real else "No lead is more than luck."
        yield f"On {where}, {'; '.join(map(_lead, stages))}. {luck}"


def _lead(each: Leader) -> str:
    names = joined(each.experiments) if len(each.experiments) < 3 else f"{len(each.experiments)} experiments"
    return f"{names} {'leads' if len(each.experiments) == 1 else 'tie in'} {each.stage} ({percent(each.rate)})"


def _release_sentences(found: "Sequence[Release] | None") -> Iterator[str]:
    by_status = grouped(found or (), lambda each: each.status)
    if new := by_status.get("new release"):
        named = [f"{each.name} {each.latest} (pinned: {each.pinned})" for each in new]
        yield f"{'There are new releases' if len(new) > 1 else 'There is a new release'} of {joined(named)}."
    for why, same in grouped(by_status.get("could not check", ()), lambda each: each.why).items():
        yield f"Could not check {joined([each.name for each in same])} for releases: {why}."
    if by_status.keys() == {"up to date"}:
        yield "Nothing that is pinned has a new release."


def _some(phrases: Sequence[str]) -> str:
    more = len(phrases) - _MOST_NAMED
    return joined([*phrases[:_MOST_NAMED], *([f"{more} more"] if more > 0 else [])])
