"""A planted fault for every cause: the harness must name it, and must accept its fix."""

import builtins
import dataclasses
import dis
import html

import numpy as np
import pytest
from browser import assert_fits_every_medium, browser_tab

from pyport.course import profile
from pyport.parity.explain.causes.table import CALLING, COMPUTING
from pyport.parity.explain.evidence import Evidence, Named, explain
from pyport.parity.explain.findings import Diagnosis
from pyport.parity.trial import Trial, commonest
from pyport.paths import OCTAVE_REF
from pyport.teaching.lessons import write_lessons
from pyport.teaching.lessons.pitfalls import page
from pyport.teaching.lessons.pitfalls.bench import bench_for
from pyport.teaching.lessons.pitfalls.examples import read_examples
from pyport.teaching.lessons.pitfalls.run import run_examples

EXAMPLES = {example.key: example for example in read_examples()}
GENERAL = {cause.key: cause for cause in [*CALLING, *COMPUTING]}
OF_THE_COURSE = {cause.key for known in profile().functions.values() for cause in known.causes}


@pytest.fixture(scope="module")
def bench():
    with bench_for(list(EXAMPLES.values()), inputs=20) as bench, np.errstate(all="ignore"):
        yield bench


@pytest.fixture(scope="module")
def pitfalls():
    return {pitfall.example.key: pitfall for pitfall in run_examples(read_examples())}


def faults(pair, port, prepared):
    """The cause of each way in which the code fails. A whole check would shrink and trace too."""
    causes = Diagnosis.of(pair.original).causes
    for caller in port.callers(pair, prepared):
        trial = Trial(prepared, caller)
        tally = trial.run()
        groups = [tally.failures[None]] if None in tally.failures else tally.failures.values()
        rest = (tally.passing, trial.comparator, caller)
        evidence = (Evidence(commonest(x), *rest, octave=trial.reference.hints) for x in groups)
        named = [explain(each, causes) or Named() for each in evidence]
        if all(each.key for each in named):  # as a check does, prefer a layout that names the fault
            break
    return named


def test_every_cause_has_one_example():
    assert len(GENERAL) == len(CALLING + COMPUTING)
    assert sorted(each.key for each in read_examples()) == sorted({*GENERAL, *OF_THE_COURSE})
    own = [example.function for example in EXAMPLES.values() if not example.bundled]
    assert len({*own} - {path.stem for path in OCTAVE_REF.glob("*.m")}) == len(own)


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_harness_names_the_fault_and_accepts_the_fix(bench, key):
    example = EXAMPLES[key]
    if not bench.can_run(example):
        pytest.skip(f"Octave has no {example.package} package")
    tempting, fixed = (bench.pair(example, fixed) for fixed in (False, True))
    (prepared,) = tempting[0].original.prepared()
    named = faults(*tempting, prepared)
    assert {each.key for each in named} == {key}
    assert example.detail in named[0].cause
    if example.fixed_outputs:
        (prepared,) = fixed[0].original.prepared()
    assert faults(*fixed, prepared) == []


def test_every_stored_input_shows_its_fault_and_its_fix(pitfalls, bench):
    assert {key: each.problems for key, each in pitfalls.items() if each.problems} == {}
    assert all(each.finding or not bench.can_run(each.example) for each in pitfalls.values())


def test_the_page_in_a_browser(pitfalls, tmp_path):
    file = tmp_path / "pitfalls.html"
    file.write_text(page.render(list(pitfalls.values())), encoding="utf-8")
    with browser_tab(tmp_path) as tab:
        tab.goto(file.as_uri())
        links = tab.locator("nav li a").evaluate_all("links => links.map(link => link.hash)")
        assert links == [f"#{key}" for key in EXAMPLES]
        texts = tab.locator(".pitfall").all_text_contents()
        for shown, pitfall in zip(texts, pitfalls.values(), strict=True):
            parts = [pitfall.example.tempting, pitfall.example.fixed, pitfall.fix]
            parts += [pitfall.cause.replace("`", "")]
            if finding := pitfall.finding:
                parts += [finding.octave_code, finding.octave_result]
                parts += [finding.python_code, finding.python_result]
            assert [part for part in parts if part not in shown] == []
        changed = tab.locator("#row-major .changed").all_inner_texts()
        assert [line.strip() for line in changed] == [
            "return Theta.ravel()",
            'return Theta.ravel(order="F")',
        ]
        for code in tab.locator(".remedy .python .code").all_text_contents():
            exec(code, namespace := {})
            function = [*namespace.values()][-1]
            read = (x.argval for x in dis.get_instructions(function) if x.opname == "LOAD_GLOBAL")
            assert [name for name in read if name not in namespace | vars(builtins)] == []
        assert_fits_every_medium(tab)

        tab.emulate_media(media="screen")
        tab.get_by_role("searchbox").fill("SVD transposed")
        assert tab.locator(".pitfall:visible").get_attribute("id") == "svd-transposed"
        assert tab.locator("nav li:visible").count() == tab.locator("h2:visible").count() == 1
        assert tab.locator("#found").inner_text() == f"1 of {len(EXAMPLES)}"
        tab.get_by_role("searchbox").fill("")
        assert tab.locator(".pitfall:visible").count() == len(EXAMPLES)


def test_what_running_does_not_bear_out_is_a_disagreement(tmp_path, monkeypatch):
    good = EXAMPLES["rem-mod"]
    examples = [
        good,
        dataclasses.replace(good, title="No fault", tempting=good.fixed),
        dataclasses.replace(good, title="No fix", fixed=good.tempting),
        dataclasses.replace(good, title="No package", package="nonesuch"),
    ]
    monkeypatch.setattr(page, "read_examples", lambda: examples)
    (written,) = write_lessons(["pitfalls"], tmp_path, None, progress=lambda message: None)
    assert written.disagreements == ["No fault", "No fix"]
    assert written.files == [tmp_path / "pitfalls.html"]
    text = html.unescape(written.files[0].read_text(encoding="utf-8"))
    assert "2 of 4 examples disagree" in text and text.count("Matches Octave") == 1
    assert "No difference was found" in text and "The fixed code does not match" in text
    assert "does not have the nonesuch package" in text
    assert "pitfalls.html" in (tmp_path / "index.html").read_text(encoding="utf-8")
