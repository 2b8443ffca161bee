"""Inputs that pyport made up, and that the port shows to be outside its domain."""

import pytest
from projects import function, project

from pyport.parity.inputs.domain import EDGES, NO_REAL_VALUE

__all__ = ["project"]

TWICE = {"f.m": function("y = f(a)", "y = 2 * a;", "a - a scalar")}


@pytest.mark.parametrize(
    ("port", "verdict"),
    [
        ("if a > 2:\n  raise ValueError('too large')\n return 2 * a", "edge"),
        ("return np.linalg.solve([[float(a <= 2)]], [2 * a])[0]", "edge"),
        ("assert a <= 2\n return 2 * a", "edge"),
        ("if a > 2:\n  raise NotImplementedError\n return 2 * a", "differs"),
        ("if a > 2:\n  return [][0]\n return 2 * a", "differs"),
        ("if a > 2:\n  raise ValueError('too large')\n return 2 * a + (a > 1)", "differs"),
        ("if a < 9:\n  raise ValueError('too small')\n return 2 * a", "differs"),
        ("raise ValueError('too small')", "differs"),
    ],
)
def test_a_guess_that_the_port_refuses(project, port, verdict):
    (result,) = project(TWICE, f"def f(a):\n {port}").results
    assert result.verdict == verdict
    assert verdict != "edge" or result.findings[0].edge in [each.name for each in EDGES]
    assert ("a < 9" in port) == any(
        "rejects every guess" in x and "too small" in x for x in result.notes
    )


def test_what_a_contract_allows_may_not_be_refused(project, write):
    write("pyport.toml", '[f.arguments]\na = "0..3"')
    (result,) = project(TWICE, "def f(a):\n assert a <= 2\n return 2 * a").results
    assert result.verdict == "differs"


@pytest.mark.parametrize(
    ("root", "verdict"),
    [("np.sqrt(a - 1)", "edge"), ("math.sqrt(a - 1)", "edge"), ("np.sqrt(-a)", "differs")],
)
def test_a_guess_that_is_complex_on_the_way(project, root, verdict):
    octave = {"f.m": function("y = f(a)", "y = abs(sqrt(a - 1));", "a - a scalar")}
    (result,) = project(octave, f"import math\ndef f(a): return {root}").results
    assert result.verdict == verdict
    assert (result.findings[0].edge or "") == (NO_REAL_VALUE.name if verdict == "edge" else "")


@pytest.mark.parametrize(("limit", "verdict"), [(2, "edge"), (1, "differs")])
def test_what_a_solver_leaves_when_it_fails(project, limit, verdict):
    body = "converged = a <= 2; x = 2 * a;"
    octave = {"f.m": function("[x, converged] = f(a)", body, "a - a scalar")}
    (result,) = project(octave, f"def f(a): return 2 * a * (a <= {limit}), a <= 2").results
    assert result.verdict == verdict
