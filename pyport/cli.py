"""The pyport command. Each command imports what it needs, so that --help is quick."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pyport import parity
from pyport.errors import InputError, OctaveMissing, PyportError

app = typer.Typer(
    help="Port numerical code from MATLAB/Octave to Python, and know that the port is right.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

PORT = "Your port: a .py file, a notebook or a folder."
PortPath = Annotated[
    Path, Argument(metavar="[PYTHON]", help=f"{PORT} The file is written beside it.")
]
OctavePath = Annotated[Path | None, Option(help="Your Octave: a .m file or a folder.")]
Only = Annotated[list[str] | None, Option(metavar="NAME", help="Just this function. Repeatable.")]
Examples = Annotated[
    int | None, Option(help="Ordinary examples for each function. [default: 100, optimisers 50]")
]
Seed = Annotated[int, Option(help="The same seed gives the same inputs.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The limit on one call.")]
Jobs = Annotated[
    int | None, Option(metavar="N", help="How many are checked at once. [default: all cores]")
]
DRIVER = (
    "A script, test or folder of them, in either language, whose calls give inputs. Repeatable."
)
Driver = Annotated[list[Path] | None, Option(metavar="PATH", help=DRIVER)]
Data = Annotated[
    Path | None,
    Option(metavar="DIR", help="A folder of the course's data files. [env: PYPORT_DATA]"),
]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pyport {version('pyport-octave')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def check(
    python: Annotated[Path | None, Argument(help=f"{PORT} [default: the bundled twins]")] = None,
    octave: OctavePath = None,
    only: Only = None,
    pair: Annotated[
        list[str] | None, Option(metavar="OCTAVE_NAME=PYTHON_NAME", help="Pair these. Repeatable.")
    ] = None,
    driver: Driver = None,
    frozen: Annotated[
        Path | None, Option(metavar="FILE", help="Use frozen answers in place of Octave.")
    ] = None,
    examples: Examples = None,
    seed: Seed = 0,
    timeout: Timeout = 10,
    skip_edges: Annotated[bool, Option("--skip-edges", help="Ordinary inputs only.")] = False,
    data: Data = None,
    jobs: Jobs = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the report as a page.")
    ] = None,
    patch: Annotated[
        Path | None, Option(metavar="FILE", help="Write the fixes that worked, for patch -p1.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")] = False,
) -> None:
    """Run both sides on generated inputs, and say where and why they differ.

    If --octave names a script, both scripts are run once, and their variables are compared.
    Exits 0 if every pair matches, 1 if any differs, and 2 if any could not be compared in full.
    The code on both sides is run as it is: this is not a sandbox.
    """
    if html and patch and html.resolve() == patch.resolve():
        raise InputError("--html and --patch name the same file")
    for file in filter(None, (html, patch)):
        from pyport.pages import output

        output.require_free(file)
    if not frozen:
        _start_octave()
    from rich.console import Console

    from pyport.parity import commands
    from pyport.parity.jobs import job_count
    from pyport.parity.report import text
    from pyport.parity.report.as_json import as_json
    from pyport.parity.request import Request

    console = Console(highlight=False, width=None if sys.stdout.isatty() else 100)
    request = Request(python, octave, driver or (), only or (), pair or (), frozen, job_count(jobs))
    setting = parity.setting(examples, seed, timeout, skip_edges, data=data)
    report = commands.check(request, setting, None if json else text.Rows(console))
    if json:
        print(as_json(report))
    else:
        text.print_report(console, report)
    if html:
        from pyport.parity.report import page

        page.write_report(report, html, [python, octave])
    if patch:
        from pyport.parity.report import diff

        said = diff.write_patch(report, patch)
        print(said, file=sys.stderr if json else sys.stdout)
    raise typer.Exit(128 + signal.SIGINT if report.interrupted else report.status)


@app.command()
def record(
    driver: Annotated[list[Path], Option(metavar="PATH", help=DRIVER)],
    python: PortPath = Path(),
    octave: OctavePath = None,
    only: Only = None,
    seed: Seed = 0,
    timeout: Timeout = 10,
) -> None:
    """Add the contracts that a script's calls imply to pyport.toml. Those there are kept."""
    _start_octave()
    from pyport.parity import commands
    from pyport.parity.request import Request

    request = Request(python, octave, driver, only or ())
    _say(commands.record(request, parity.setting(None, seed, timeout)))


@app.command()
def freeze(
    python: PortPath = Path(),
    octave: OctavePath = None,
    only: Only = None,
    driver: Driver = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="[default: pyport.frozen.npz beside the port]")
    ] = None,
    examples: Examples = None,
    seed: Seed = 0,
    timeout: Timeout = 10,
) -> None:
    """Store inputs with Octave's answers, so that the port can be checked with no Octave."""
    _start_octave()
    from pyport.parity import commands
    from pyport.parity.request import Request

    request = Request(python, octave, driver or (), only or (), frozen=out)
    _say(commands.freeze(request, parity.setting(examples, seed, timeout)))


@app.command()
def lesson(
    out: Annotated[Path, Option(metavar="DIR", help="Where the pages and notebooks go.")],
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME | FILE.md]...",
            help="A bundled lesson, such as ex1 or pitfalls, or your own. [default: all bundled]",
        ),
    ] = None,
    data: Data = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="The limit on one step of your own lesson.")
    ] = 60,
) -> None:
    """Run the lessons in both languages, and write them as pages and notebooks."""
    with _progress() as progress:
        _start_octave()
        from pyport.teaching.lessons import write_lessons

        lessons = write_lessons(names or [], out, data, progress, timeout)
    for each in lessons:
        _say(f"Wrote {file}" for file in each.files)
        _say(f"{each.name}: the two sides disagree in {step}" for step in each.disagreements)
    raise typer.Exit(any(each.disagreements for each in lessons))


@app.command()
def grade(
    submissions: Annotated[
        Path, Argument(help="A folder or a zip, as from Moodle, Canvas or GitHub Classroom.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the marks and the pages go.")],
    octave: Annotated[
        Path | None, Option(help="Your solution: a .m file or a folder. [default: the course's]")
    ] = None,
    only: Only = None,
    driver: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="An Octave script whose calls give inputs. Repeatable."),
    ] = None,
    examples: Examples = None,
    seed: Seed = 0,
    timeout: Timeout = 10,
    data: Data = None,
    jobs: Jobs = None,
) -> None:
    """Check every student's work on the same inputs, and write marks and feedback.

    Their code runs with your permissions. It is guarded against accidents, but not against malice.
    """
    with _progress() as progress:
        _start_octave()
        from pyport.parity.jobs import job_count
        from pyport.parity.request import Request
        from pyport.teaching import grading
        from pyport.teaching.grading.summary import summary

        request = Request(None, octave, driver or (), only or (), jobs=job_count(jobs))
        setting = parity.setting(examples, seed, timeout, data=data)
        graded = grading.grade(submissions, out, request, setting, progress)
    _say(summary(graded.rows, graded.notes, out))


@app.command()
def install_octave() -> None:
    """Install Octave in your data folder, without root, unless a working one is there."""
    from pyport.parity.sides.octave.install import install

    install(print)


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def _start_octave() -> None:
    """It takes a second to start, which the imports that follow can share."""
    with contextlib.suppress(OctaveMissing):  # said later, if frozen answers do not stand in
        parity.shared_octave().start()


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda name: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        yield lambda name: status.update(Text(name))


def main() -> None:
    # Idle BLAS threads spin for a tenth of a second, on a core that another job could use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    for stream in (sys.stdout, sys.stderr):  # a name that the terminal cannot show is no error
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (PyportError, OSError) as error:
        print(f"pyport: {error}", file=sys.stderr)
        sys.exit(2)
