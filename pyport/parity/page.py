"""The HTML views of a result: a page of its own, and a fragment for a notebook."""

from collections.abc import Iterator
from pathlib import Path

from pyport import pages
from pyport.pages import output
from pyport.parity import report as views
from pyport.parity.result import Finding, Report, Result


def write_report(report: Report, path: Path) -> None:
    """Raises InputError rather than replace a file that holds someone's work."""
    output.write(path, _render("report.html", title="Parity report", report=report))


def result_html(result: Result) -> str:
    """For `_repr_html_`. Its styles reach nothing else, and it takes the notebook's colours."""
    return _render("result.html", result=result)


def explanation(finding: Finding) -> Iterator[tuple[str, str]]:
    if finding.edge:
        yield "Edge", f"{finding.edge} ({finding.why})"
    yield "Difference", finding.difference
    yield "Cause", finding.cause or views.UNKNOWN
    if finding.fix:
        yield "Fix", finding.fix


def _facts(result: Result) -> list[tuple[str, str]]:
    return [("Why", result.message)] * bool(result.message) + [*views.facts(result)]


def _render(template: str, **context: object) -> str:
    return pages.render(template, views=views, facts=_facts, explanation=explanation, **context)
