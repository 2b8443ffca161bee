"""A whole project with no glue: pairing, settings, and long runs."""

import signal
import subprocess
import sys
import time

import pytest
from conftest import heed_ctrl_c
from projects import NUMPY, function, project, verdicts

from pyport.errors import InputError
from pyport.parity import survey
from pyport.parity.inputs import contract_file
from pyport.parity.report.words import shared_reasons, summary

__all__ = ["project"]


def test_pairs_through_a_prefix_and_never_on_the_argument_count(project):
    octave = {
        f"geo_{name}.m": function(f"y = geo_{name}(x)", f"y = {name}(x);")
        for name in ("sum", "prod")
    }
    octave["lonely.m"] = function("y = lonely(q)", "y = q;")
    report = project(
        octave, "def sum(x): return x.sum()\ndef prod(x): return x.prod()\ndef other(z): pass"
    )
    assert verdicts(report) == {"geo_prod": "match", "geo_sum": "match"}
    assert (report.suggestions, report.status) == ([], 0)
    assert "1 not ported" in summary(report)


def test_a_name_that_recurs_pairs_by_folder(write, check_files, tmp_path):
    for folder, factor in (("radio", 2), ("audio", 3)):
        write(f"octave/{folder}/gain.m", function("y = gain(x)", f"y = {factor} * sum(x);"))
        write(f"port/{folder}.py", f"def gain(x): return {min(factor, 2.5)} * x.sum()")
    results = check_files(tmp_path / "port", tmp_path / "octave").results
    assert {each.octave_file: each.verdict for each in results} == {
        "radio/gain.m": "match",
        "audio/gain.m": "differs",
    }


def test_each_file_that_defines_a_function_differently_gets_a_verdict(write, check_files, tmp_path):
    write("port.py", NUMPY + "def sigmoid(z): return z")
    write("port_old.py", NUMPY + "def sigmoid(z): return 1 / (1 + np.exp(-z))")
    results = check_files(tmp_path).results
    assert {each.python.split()[1]: each.verdict for each in results} == {
        "(port.py,": "differs",
        "(port_old.py,": "match",
    }


def test_a_call_that_raised_is_shown_with_its_error(project, write):
    octave = {"f.m": function("y = f(x)", "error('needs a licence');")}
    (result,) = project(
        octave, "def f(x): return x", driver=write("octave/demo.m", "f(1.5)")
    ).results
    assert result.verdict == "error" and "call 1 in demo.m: needs a licence" in result.message


def test_settings_are_all_that_ci_needs(write, command):
    write(
        "m/core/flow.m",
        function("y = flow(links)", "y = accumarray(links(:, 1), links(:, 2), [4 1]) * unit();"),
    )
    write("m/core/noisy.m", function("y = noisy(x)", "y = rand;"))
    write("extra/unit.m", function("y = unit()", "y = 2;"))
    write("m/demo.m", "addpath core; flow([1 .5; 4 1.5; 2 .25; 4 3.5; 3 2; 1 7]);")
    write(
        "src/grid.py",
        NUMPY
        + (
            "def noisy(x): pass\ndef total(links):\n    return 2 * np.bincount(links[:, "
            "0].astype(int), links[:, 1], 4)"
        ),
    )
    write(
        "pyport.toml",
        """
        [pyport]
        python = "src"
        octave = "m"
        paths = ["extra"]
        drivers = ["m/demo.m"]
        skip = ["noisy"]
        pairs = { flow = "total" }
        marks = { links = "0-based columns 1" }
        """,
    )
    done = command("check")
    assert done.returncode == 0, done.stdout
    assert "links: 0-based columns 1" in done.stdout and "1 match, 1 not checked" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[pyport]\ndriver = ['a']", 'Did you mean "drivers"'),
        ("[pyport]\nskip = 'f'", "a list of text"),
        ("[pyport.marks]\nx = 'zero-based'", '"0-based"'),
    ],
)
def test_a_typo_in_the_settings_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        contract_file.read(write("pyport.toml", text))


def test_a_contract_with_no_partner_is_an_error(project, write):
    write(
        "pyport.toml",
        '[f.arguments]\nx = "m 1"\n[g.arguments]\nx = "m 1"\n[gone.arguments]\nx = "m 1"',
    )
    report = project(
        {f"{name}.m": function(f"y = {name}(x)", "y = x;") for name in "fg"}, "def f(x): return x"
    )
    assert (verdicts(report), report.status) == ({"f": "match", "g": "error", "gone": "error"}, 2)


def test_a_failure_inside_pyport_costs_one_function(project, monkeypatch):
    real = survey.check_pair
    monkeypatch.setattr(
        survey,
        "check_pair",
        lambda pair, *rest: real(pair, *rest) if pair.original.name == "g" else 1 / 0,
    )
    octave = {f"{name}.m": function(f"y = {name}(x)", "y = sum(x);") for name in "fg"}
    assert verdicts(project(octave, "def f(x): return x.sum()\ng = f")) == {
        "f": "error",
        "g": "match",
    }


def test_one_missing_package_is_one_message(project):
    octave = {f"{name}.m": function(f"y = {name}(x)", "y = sum(x);") for name in "fg"}
    report = project(
        octave, "import absent\ndef f(x): return absent.f(x)\ndef g(x): return absent.g(x)"
    )
    ((reason, results),) = shared_reasons(report).items()
    assert "absent" in reason and len(results) == 2


def test_verdicts_are_piped_as_they_come_and_ctrl_c_keeps_them(write, tmp_path):
    write("a.m", function("y = a(x)", "y = sum(x);"))
    write("b.m", function("y = b(x)", "while true, end"))
    write("pyport.toml", '[a.arguments]\nx = "m 1"\n[b.arguments]\nx = "m 1"')
    write("port.py", "def a(x): return x.sum()\ndef b(x): return x")
    line = [sys.executable, "-m", "pyport", "check", "port.py", "--octave", ".", "--timeout", "100"]
    with subprocess.Popen(
        line, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as process:
        _, row = process.stdout.readline(), process.stdout.readline()
        assert row.split()[:2] == ["a", "match"]
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        rest = process.communicate(timeout=20)[0]
    assert process.returncode == 130 and "Interrupted after 1 of 2" in rest and "1 match" in rest


def test_a_renamed_function_pairs_by_the_first_sentence_of_its_help(project):
    own, shared = "Computes the total length of a path.", "Part of the toolbox for paths and walks."
    octave = {
        f"{name}.m": function(f"y = {name}(x)", "y = sum(x);", text)
        for name, text in (("plen", own), ("pa", shared), ("pb", shared))
    }
    port = f"def length(x):\n '{own}'\n return x.sum()\ndef other(x):\n '{shared}'\n return 0"
    assert verdicts(project(octave, port)) == {"plen": "match"}


def test_counting_a_built_in_functions_arguments_is_not_held_against_the_port(project):
    octave = {"f.m": function("y = f(x)", "y = sum(x) + nargin('numel');")}
    (result,) = project(octave, "def f(x): return x.sum()").results
    assert result.verdict == "error" and "only MATLAB" in result.message


def test_asking_for_matlabs_version_is_not_held_against_the_port(project):
    octave = {"f.m": function("y = f(x)", "y = sum(x) + verLessThan('matlab', '9.1');")}
    (result,) = project(octave, "def f(x): return x.sum()").results
    assert result.verdict == "error" and "MATLAB's version" in result.message


def test_a_long_tuple_of_outputs_is_read_in_order(project):
    names = [f"y{i}" for i in range(12)]
    body = "\n".join(f"{name} = x + {i};" for i, name in enumerate(names))
    octave = {"f.m": function(f"[{', '.join(names)}] = f(x)", body, "x - a scalar")}
    port = "def f(x): return tuple(x + i for i in range(12))"
    assert verdicts(project(octave, port)) == {"f": "match"}
