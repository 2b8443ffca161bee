import dataclasses
import datetime
import re
import subprocess
import sys

import pytest
from browser import assert_fits_every_medium, browser_tab

from pyport.errors import InputError
from pyport.parity import commands, setting
from pyport.parity.model.result import Figure, Finding, Location, Report, Result, Spot
from pyport.parity.report import words as views
from pyport.parity.report.page import result_html, write_report
from pyport.parity.request import Request
from pyport.paths import OCTAVE_REF

PORT = """\
import numpy as np

def computeCost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2

def featureNormalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)  # </pre><b>m & n</b>
    return (X - mu) / sigma, mu, sigma

def normalEqn(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y

def sigmoid(z):
    return input()

def spare():
    return 1
"""
MARKUP = "</style></pre><i>`<i>`\"'&amp; {{ 1 }} 数据" + "x" * 200


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    path = tmp_path_factory.mktemp("port") / "port.py"
    path.write_text(PORT)
    return path


@pytest.fixture(scope="module")
def report(port):
    return commands.check(Request(port), setting(20))


def test_the_page_has_what_the_terminal_shows(report, page):
    with browser_tab(page.parent) as tab:
        tab.goto(page.as_uri())
        verdicts = [text.split()[-1] for text in tab.locator("td .mark").all_inner_texts()]
        assert verdicts == ["match", "differs", "edge", "error"]
        parts = [views.summary(report), *report.notes]
        parts += [text for _, text in views.leftovers(report)]
        parts += [text for figure in report.figures for text in dataclasses.astuple(figure)]
        whole = tab.locator("body").text_content()
        assert report.figures and [part for part in parts if part not in whole] == []
        for number, result in enumerate(report.results, 1):
            section = tab.locator(f"#result-{number}")
            parts = [result.message, result.python_source]
            parts += [text for _, text in views.facts(result)]
            for finding in result.findings:
                parts += [finding.octave_code, finding.octave_result, finding.python_code]
                parts += [finding.python_result, finding.cause, finding.fix.replace("`", "")]
                parts += [finding.difference, finding.why]
            shown = section.text_content()
            assert [part for part in parts if part not in shown] == []
            assert section.locator("details .pair").is_visible() == (result.verdict != "match")
        assert_fits_every_medium(tab)


@pytest.fixture(scope="module")
def page(report, port):
    write_report(report, port.with_name("report.html"), [port, None])
    return port.with_name("report.html")


def test_the_page_leads_to_the_line(page):
    with browser_tab(page.parent) as tab:
        tab.goto(page.as_uri())
        assert tab.title().startswith("port.py: computeCost")
        row = tab.locator(".results tr", has_text="featureNormalize").inner_text()
        assert "port.py line 7" in row and "m - 1" in row
        header = tab.locator("header").inner_text()
        for part in "1e-9", "dependent columns", str(datetime.date.today()), "NumPy", "Octave ":
            assert part in header
        assert tab.locator("td .mark").all_inner_texts()[1:3] == ["✗ differs", "≈ edge"]

        sources = tab.locator("#result-2 .sources")
        octave, python = sources.locator(".faulty").all()
        assert python.get_attribute("data-number") == "7" and "X.std" in python.inner_text()
        original = (OCTAVE_REF / "featureNormalize.m").read_text().split("\n")
        assert (
            octave.text_content().rstrip() == original[int(octave.get_attribute("data-number")) - 1]
        )
        assert original[1].strip() not in sources.inner_text() and "%!" not in sources.inner_text()
        marked = tab.locator(".course tr.differs th").all_inner_texts()
        assert [each.split(" ✗")[0] for each in marked] == ["houses: sigma"]


def test_a_failing_input_can_be_copied_by_mouse_and_by_keyboard(report, page):
    code = report.results[1].findings[0].octave_code
    with browser_tab(page.parent) as tab:
        tab.goto(page.as_uri())
        assert tab.locator("script").count() == 0
        block = tab.locator("#result-2 .octave:has(textarea) pre.code")
        block.scroll_into_view_if_needed()
        box, last = block.bounding_box(), block.locator(".line").last.bounding_box()
        for below in 3, 20:
            tab.mouse.click(1, 1)
            tab.mouse.move(box["x"] + 3, box["y"] + 15)
            tab.mouse.down()
            tab.mouse.move(
                box["x"] + box["width"] - 30, last["y"] + last["height"] + below, steps=3
            )
            tab.mouse.up()
            assert tab.evaluate("getSelection().toString()").strip() == code

        tab.goto(page.as_uri())
        for _ in range(30):
            if tab.evaluate("document.activeElement.value"):
                break
            tab.keyboard.press("Tab")
        tab.keyboard.press("Control+a")
        assert tab.evaluate("getSelection().toString()").strip() == code


def test_the_page_on_a_dark_phone(page):
    with browser_tab(page.parent) as tab:
        tab.emulate_media(color_scheme="dark")
        tab.set_viewport_size({"width": 390, "height": 800})
        tab.goto(page.as_uri())

        def styles(selector, name):
            return tab.locator(selector).evaluate_all(
                f"x => x.map(y => getComputedStyle(y).{name})"
            )

        def brightness(colour):
            return max(map(int, re.findall(r"\d+", colour)[:3]))

        assert brightness(*styles("html", "backgroundColor")) < 50
        assert min(map(brightness, styles(".code span:not(.w)", "color"))) > 140
        assert min(float(size[:-2]) for size in styles("pre", "fontSize")) >= 14
        assert all(x.bounding_box()["x"] < 330 for x in tab.locator(".results .mark").all())
        # What wraps starts to the right of the line's own first character.
        starts = tab.locator("#result-2 .sources .python .faulty").evaluate(
            """line => {
                const range = new Range();
                range.setStart(line.firstElementChild, 0);
                range.setEndAfter(line.lastElementChild);
                const rows = Map.groupBy(range.getClientRects(), box => Math.round(box.top));
                return [...rows.values()].map(boxes => Math.min(...boxes.map(box => box.left)));
            }"""
        )
        assert len(starts) > 1 and min(starts[1:]) > starts[0]


def test_every_text_stays_text(tmp_path):
    spot = Spot(MARKUP, 1, MARKUP, MARKUP)
    location = Location(MARKUP, spot, spot, MARKUP, MARKUP, MARKUP)
    finding = Finding(*[MARKUP] * (len(dataclasses.fields(Finding)) - 3), location, (MARKUP,))
    texts = ("python", "message", "convention", "octave_source", "python_source", "diff")
    result = Result(MARKUP, "differs", **dict.fromkeys(texts, MARKUP), notes=[MARKUP, "\udcff"])
    result.findings.extend([finding, dataclasses.replace(finding, cause=None, fix=None)])
    result.python_listings.append(spot)
    result.figures.append(Figure(MARKUP, MARKUP, MARKUP))
    lists = ("unpaired_octave", "unpaired_python", "suggestions", "notes")
    report = Report([result], **{name: [MARKUP] for name in lists}, unchecked={MARKUP: MARKUP})
    write_report(report, tmp_path / "report.html")
    with browser_tab(tmp_path) as tab:
        tab.goto((tmp_path / "report.html").as_uri())
        assert tab.locator("i").count() == 0 and tab.locator("h2").first.inner_text() == MARKUP
        assert views.UNKNOWN in tab.locator("main").inner_text()
        assert_fits_every_medium(tab)
    assert "<i>" not in result_html(result)


@pytest.mark.parametrize("colour", ["rgb(20, 20, 20)", "rgb(238, 238, 238)"])
def test_a_result_takes_the_notebooks_colours_and_styles_nothing_else(report, tmp_path, colour):
    fragment = result_html(report.results[1])
    with browser_tab(tmp_path) as tab:
        tab.set_content(f'<body style="color: {colour}">{fragment}')
        inside = "[...document.querySelectorAll('.pyport-result *')]"
        assert set(tab.evaluate(f"{inside}.map(each => getComputedStyle(each).color)")) == {colour}
        rules = tab.evaluate("[...document.styleSheets[0].cssRules].map(r => r.selectorText)")
        scopes = {selector.split()[0] for rule in rules for selector in rule.split(",")}
        assert scopes == {".pyport-result", "div.pyport-result"}
        assert report.results[1].cause in tab.locator("body").inner_text()


def test_only_an_empty_file_or_an_untouched_page_is_replaced(report, tmp_path):
    file = tmp_path / "report.html"
    file.touch()
    write_report(report, file)
    write_report(Report(), file)
    assert "Nothing was compared." in file.read_text(encoding="utf-8")
    for content in file.read_bytes() + b"my notes", b"def computeCost(): ...":
        file.write_bytes(content)
        with pytest.raises(InputError, match="was not written by pyport"):
            write_report(report, file)
        assert file.read_bytes() == content
    with pytest.raises(InputError, match="is a folder"):
        write_report(report, tmp_path)
    with pytest.raises(InputError, match="Cannot write"):
        write_report(report, file / "report.html")


def test_the_command_writes_the_page_and_keeps_its_status(port, tmp_path):
    file = tmp_path / "new folder" / "report.html"
    command = [sys.executable, "-m", "pyport", "check", port, "--only", "featureNormalize"]
    run = subprocess.run([*command, "--html", file], capture_output=True, text=True, timeout=300)
    assert run.returncode == 1, run.stderr
    assert "ddof=1" in run.stdout and "ddof=1" in file.read_text(encoding="utf-8")
