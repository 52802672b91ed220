"""A board's standings: each experiment's rates, and the places that the evidence allows it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from supaevals.results import ranks, statistics
from supaevals.results.boards import Board
from supaevals.results.record import PARTLY_GRADED, Record
from supaevals.results.runs import Cell, Row, grouped, mean, newest, too_unfinished
from supaevals.results.wording import NOTHING, UNCONFINED, count, levels, limits, listed

_LARGEST_K = 3
_CONTROL = "scripted control"


@dataclass(eq=False)
class Standing:
    """A row of `leaderboard --json`. Every mean gives each eval the same weight."""

    experiment: str
    passed: int
    total: int
    """The runs that have a graded attempt."""
    errors: int
    rate: float | None
    first_try_rate: float | None
    low: float | None
    high: float | None
    score: float | None
    """Partial credit, on each run's last attempt."""
    k: int | None
    pass_k: float | None
    """The chance that k first tries all pass."""
    evals: int
    unfinished: int
    owed_retry: int
    """The unfinished runs whose graded attempts failed. They count as failed until a retry passes."""
    worst_rate: float | None
    """The rate if every unfinished run fails."""
    cost: float | None
    tokens: float | None
    seconds: float | None
    """Like `cost` and `tokens`, the mean for a finished run."""
    suite: str
    source: str
    agent: str
    model: str | None
    scripted: bool
    """A control: it is never ranked, and is shown apart from the models."""
    partly_graded: int
    """The number of attempts in which a check gave no answer."""
    unconfined: bool
    confirmed: int = 0
    contradicted: int = 0
    unconfirmed: int = 0
    """The graded attempts from a shared file, by what a regrade here made of them. Other results have none."""
    complete: bool = False
    """True if it has a graded run of every eval and level that any model has."""
    missing_levels: dict[str, list[int]] = field(default_factory=dict)
    """The levels that it lacks, of the evals that it has."""
    rankable: bool = False
    unranked: str | None = None
    """Why the experiment has no rank."""
    too_few_evals: bool = False
    """True if no results on so few evals could tell the ranked experiments apart."""
    rank: int | None = None
    worst_rank: int | None = None
    """The paired tests allow every place from `rank` to `worst_rank`."""

    @property
    def place(self) -> str:
        if self.rank is None:
            return NOTHING
        return str(self.rank) if self.rank == self.worst_rank else f"{self.rank}\N{EN DASH}{self.worst_rank}"

    @property
    def tags(self) -> list[str]:
        """The warnings that are shown beside the experiment's name."""
        tags = [self.unranked] if self.unranked and not self.rankable and self.unranked != _CONTROL else []
        tags += [PARTLY_GRADED] if self.partly_graded and PARTLY_GRADED not in tags else []
        return [*tags, self.confirmation] if self.confirmation else tags

    @property
    def confirmation(self) -> str:
        """Such as `confirmed`, or `3 confirmed, 1 contradicted`. It is empty unless the results were shared."""
        counts = {name: n for name in ("confirmed", "contradicted", "unconfirmed") if (n := getattr(self, name))}
        return ", ".join(name if len(counts) == 1 else f"{number} {name}" for name, number in counts.items())


def standings(board: Board) -> list[Standing]:
    """Best first. An experiment whose results cannot be ranked comes after those whose results can."""
    k = min(_LARGEST_K, max(map(_fewest_first_tries, _contenders(board)), default=0))
    found = [standing(row, k) for row in board.rows.values()]
    evals, wanted = scored_evals(board), _scored_levels(board)
    for each in found:
        row = board.rows[each.experiment]
        lacks = {eval: wanted[eval].difference(row[eval].levels) for eval in wanted if eval in row and row[eval].total}
        each.missing_levels = {eval: sorted(lacking) for eval, lacking in lacks.items() if lacking}
        each.complete = bool(evals) and evals <= _scored(row) and not each.missing_levels
        each.unranked = _obstacle(each, row, len(evals))
    candidates = [each for each in found if not each.unranked]
    for each in candidates:
        provisional = (eval for eval, cell in board.rows[each.experiment].items() if cell.provisional)
        if any(board.rows[other.experiment][eval].whole for eval in provisional for other in candidates):
            each.unranked = PARTLY_GRADED
    _rank([each for each in candidates if not each.unranked], board)
    return sorted(found, key=_order)


def scored_evals(board: Board) -> set[str]:
    """The evals that an experiment must have to be complete."""
    return {eval for row in _contenders(board) for eval in _scored(row)}


def _scored_levels(board: Board) -> dict[str, set[int]]:
    """The levels of each generated eval that an experiment must have to be complete. A journey needs its highest."""
    cells = (cell for row in _contenders(board) for cell in row.values() if cell.generated and cell.total)
    wanted = {}
    for eval, own in grouped(cells, lambda cell: cell.latest.eval).items():
        seen = {level for cell in own for level in cell.levels if level is not None}
        wanted[eval] = {max(seen)} if any(cell.is_journey for cell in own) else seen
    return wanted


def standing(row: Row, k: int = 1) -> Standing:
    cells, record = row.values(), newest(row)
    tallies = [cell.sample for cell in cells if cell.total]
    low, high = statistics.interval(tallies) if tallies else (None, None)
    statuses = Counter(each.confirmation_status for cell in cells for each in cell.graded if record.shared_by)
    repeated = _fewest_first_tries(row) >= k > 1
    return Standing(
        experiment=record.experiment,
        passed=sum(cell.passed for cell in cells),
        total=sum(cell.total for cell in cells),
        errors=sum(cell.errors for cell in cells),
        rate=mean(cell.rate for cell in cells),
        first_try_rate=mean(cell.first_try_rate for cell in cells),
        low=low,
        high=high,
        score=mean(cell.score for cell in cells),
        k=k if repeated else None,
        pass_k=mean(_pass_k(cell, k) for cell in cells) if repeated else None,
        evals=len(tallies),
        unfinished=sum(len(cell.runs) - cell.total + cell.owed_retry for cell in cells),
        owed_retry=sum(cell.owed_retry for cell in cells),
        worst_rate=mean(cell.worst_rate for cell in cells),
        cost=mean(cell.cost for cell in cells),
        tokens=mean(cell.tokens for cell in cells),
        seconds=mean(cell.seconds for cell in cells),
        suite=record.suite,
        source=record.source,
        agent=record.agent,
        model=record.model,
        scripted=record.scripted,
        partly_graded=sum(cell.partly_graded for cell in cells),
        unconfined=record.unconfined,
        confirmed=statuses["confirmed"],
        contradicted=statuses["contradicted"],
        unconfirmed=statuses["unconfirmed"],
    )


def _pass_k(cell: Cell, k: int) -> float | None:
    return mean(statistics.all_pass(tally, k) for tally in cell.first_tallies)


def headline(found: Sequence[Standing]) -> str:
    """One sentence on what the ranks amount to."""
    ranked = [each for each in found if each.rankable]
    leaders = [each.experiment for each in ranked if each.rank == 1]
    if not ranked:
        return ""
    if len(ranked) == 1:
        return f"{ranked[0].experiment} has no rank, because there is no other experiment to rank it against."
    if ranked[0].too_few_evals:
        return (
            f"Too few evals to tell {len(ranked)} experiments apart: that takes at least "
            f"{ranks.evals_needed(len(ranked))}, and these results have {ranked[0].evals}."
        )
    if len(leaders) == len(ranked):
        return "No two experiments differ by more than chance."
    if len(leaders) == 1:
        return f"Only {leaders[0]} is beaten by no other."
    return f"{len(leaders)} of {len(ranked)} experiments could be first."


def caveats(board: Board, found: Sequence[Standing]) -> list[str]:
    notes = [note for each in found for note in _caveats_of(each, board.rows[each.experiment])]
    if board.unconfined and found:
        notes.append(
            "Unconfined attempts are never ranked: the agent ran outside the sandbox and could read the answers."
        )
    cells = [cell.latest for row in board.rows.values() for cell in row.values() if not cell.latest.scripted]
    conditions = {(record.eval, record.judge, record.stack, *limits(record).values()) for record in cells}
    if len(conditions) > len({record.eval for record in cells}):
        notes.append("These experiments did not all run under the same limits, judge and stack.")
    wanted = _scored_levels(board)
    tops = {record.eval: record.top_level or 0 for record in cells if record.eval in wanted}
    if easy := [eval for eval, top in tops.items() if max(wanted[eval]) < top]:
        notes.append(f"No model has a graded run at the top level of {listed(easy)}.")
    if flagged := [record.eval for record in board.records() if record.flags and _has_other_flag(record)]:
        notes.append(f"{count(len(flagged), 'attempt')} came with a flag on the grade, in {listed(flagged)}.")
    return notes + board.omissions()


def _caveats_of(each: Standing, row: Row) -> Iterator[str]:
    if each.unfinished and not each.scripted and (unfinished := too_unfinished(row)):
        yield f"{each.experiment} has no rank, with {unfinished}. `supaevals resume` finishes them."
    if each.missing_levels and not each.scripted:
        lacking = listed(f"{eval} ({levels(numbers)})" for eval, numbers in each.missing_levels.items())
        yield f"{each.experiment} lacks levels that another experiment has: {lacking}."
    if each.contradicted:
        yield (
            f"{each.experiment}: a regrade here contradicted the sender on {count(each.contradicted, 'attempt')}. "
            "The local grade is the one that counts."
        )
    if each.unconfirmed:
        yield f"{each.experiment}: only the sender vouches for {count(each.unconfirmed, 'grade')}."
    if each.owed_retry:
        yield f"{each.experiment}: {count(each.owed_retry, 'run')} counted as failed, with a retry still owed."
    if each.partly_graded:
        evals = listed(eval for eval, cell in row.items() if cell.partly_graded)
        effect = " It has no rank beside fully graded results." if each.unranked == PARTLY_GRADED else ""
        yield (
            f"{each.experiment}: {count(each.partly_graded, 'attempt')} {PARTLY_GRADED}, in {evals}. "
            f"A check gave no answer, as when there is no judge.{effect}"
        )


def _has_other_flag(record: Record) -> bool:
    """Whether a flag says something that the other caveats do not."""
    return not record.imported and any(not flag.startswith((PARTLY_GRADED, UNCONFINED)) for flag in record.flags)


def _obstacle(each: Standing, row: Row, evals: int) -> str | None:
    """Why the experiment's own results cannot be ranked."""
    if each.unconfined:
        return UNCONFINED
    if not each.complete:
        if each.missing_levels and each.evals >= evals:
            return f"incomplete: lacks {count(sum(map(len, each.missing_levels.values())), 'level')}"
        # A control can have as many evals as the models, but other ones.
        return f"incomplete: {each.evals} of {count(evals, 'eval')}" if each.evals < evals else "incomplete"
    return (too_unfinished(row) if each.unfinished else None) or (_CONTROL if each.scripted else None)


def _contenders(board: Board) -> list[Row]:
    """The models' rows, or every row if no model has a result. Trying a control on a new eval must unrank no model."""
    models = [row for row in board.rows.values() if not newest(row).scripted and _scored(row)]
    return models or list(board.rows.values())


def _scored(row: Row) -> set[str]:
    return {eval for eval, cell in row.items() if cell.total}


def _order(each: Standing) -> tuple[float, ...]:
    coverage = (0, 0, 0) if each.complete else (1, -each.evals, sum(map(len, each.missing_levels.values())))
    doubtful = each.complete and not each.rankable and each.unranked != _CONTROL
    return *coverage, doubtful, -round(each.rate or 0, 9), -round(each.first_try_rate or 0, 9)


def _fewest_first_tries(row: Row) -> int:
    return min((made for cell in row.values() for _, made in cell.first_tallies), default=0)


def _rank(rankable: Sequence[Standing], board: Board) -> None:
    for each in rankable:
        each.rankable = True
    if len(rankable) == 1:
        rankable[0].unranked = "no other experiment can be ranked"
    elif rankable:
        rows = (board.rows[each.experiment].values() for each in rankable)
        rates = [[cell.rate for cell in cells if cell.rate is not None] for cells in rows]
        too_few = len(rates[0]) < ranks.evals_needed(len(rankable))
        for each, places in zip(rankable, ranks.places(rates), strict=True):
            each.rank, each.worst_rank, each.too_few_evals = *places, too_few
