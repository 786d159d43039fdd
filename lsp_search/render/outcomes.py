"""How a search's sources answered: briefly for those in trouble, and in full for the details."""

from collections.abc import Sequence

from lsp_search.common.hits import Outcome
from lsp_search.common.messages import duration, message
from lsp_search.render import document as d
from lsp_search.render.labels import STATUS

FINE = ("ok", "empty", "pending", "skipped", "unconfigured")
_MAX_CAUSES = 3


def trouble_lines(outcomes: Sequence[Outcome], *, with_causes: bool) -> list[d.Line]:
    """One line for all the sources that failed, or with their causes a line for each of a few."""
    failed = [outcome for outcome in outcomes if outcome.status not in FINE]
    if with_causes and len(failed) <= _MAX_CAUSES:
        return [[f"{o.source}: ", *d.dotted(STATUS[o.status], o.detail)] for o in failed]
    named: list[list[d.Span]] = [[f"{o.source} (", STATUS[o.status], ")"] for o in failed]
    return [[message("No answer from"), " ", *d.joined(named, ", ")]] if failed else []


def outcome_line(outcome: Outcome) -> d.Line:
    found = message("{count} found", count=len(outcome.hits)) if outcome.hits else None
    return [f"{outcome.source}: ", *d.dotted(STATUS[outcome.status], found, _timing(outcome), outcome.detail)]


def _timing(outcome: Outcome) -> d.Text | None:
    if outcome.age is not None:
        return message("cached {age} ago", age=duration(outcome.age))
    return f"{outcome.ms} ms" if outcome.ms else None
