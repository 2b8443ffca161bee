"""The marks that a report tries and suggests, and what they do once written."""

import pytest
from projects import NUMPY, function, project, verdicts

__all__ = ["project"]


PICK = function("[v, at] = pick(x, i)", "v = x(i); [~, at] = max(x);")
PICK_PORT = "def pick(x, i): return x[i], x.argmax()"


def test_the_ports_own_tests_give_calls_and_the_marks_that_settle_it_are_named(project, write):
    tests = write(
        "test_port.py",
        NUMPY
        + (
            "from port import pick\ndef test_pick():\n    pick(np.array([2.5, 1.5, 7.25, 3.5, "
            "0.5]), np.array([0, 3, 1, 3, 4]))"
        ),
    )
    (result,) = project({"pick.m": PICK}, PICK_PORT, driver=tests).results
    assert (result.verdict, result.inputs) == ("differs", "calls")
    assert (
        'i = "0-based" under [pick.inputs]' in result.fix
        and 'at = "0-based" under [pick.outputs]' in result.fix
    )
    write("pyport.toml", '[pick.inputs]\ni = "0-based"\n[pick.outputs]\nat = "0-based"')
    (result,) = project({}, PICK_PORT, driver=tests).results
    assert (result.verdict, result.marks) == ("match", {"at": "0-based", "i": "0-based"})


def test_a_mark_that_leaves_only_an_edge_is_named_with_it(project):
    body = "if isempty(x), at = 0; else [~, at] = max(x); end"
    octave = {"peak.m": function("at = peak(x)", body, "x, vector of values")}
    (result,) = project(octave, "def peak(x): return x.argmax()").results
    assert result.verdict == "differs"
    assert 'at = "0-based" under [peak.outputs], on all but the edge "x empty"' in result.fix


def test_a_mark_that_leaves_a_difference_is_not_offered_as_the_cure(project, write):
    write("pyport.toml", '[peak.arguments]\nx = "5 1, 0..1"')
    octave = {"peak.m": function("at = peak(x)", "[~, at] = max(x);")}
    (result,) = project(octave, "def peak(x): return x.argmax() + 9 * (x[0] > 0.93)").results
    assert result.verdict == "differs" and "The port agrees with" not in (result.fix or "")


def settled(project, write, octave, port, toml, **rest):
    """The verdict without marks, its advice, and the verdict with the marks in `toml`."""
    (before,) = project(octave, port, **rest).results
    write("pyport.toml", toml)
    (after,) = project({}, port, **rest).results
    return before.verdict, before.fix or "", after.verdict


RELAX = function(
    "x = relax(x, opts)",
    "steps = opts(3);\nrate = opts(1);\nfor i = 1:steps, x = x - rate * x.^3; end",
)
RELAX_PORT = """
def options(): return {"RATE": 0.5, "MAX_IT": 1, "QUIET": True}
def relax(x, opts=None):
    if opts is None:
        opts = options()
    steps = opts["MAX_IT"]
    for _ in range(int(steps)):
        x = x - opts["RATE"] * x**POWER
    return x if opts["QUIET"] else None
"""


@pytest.mark.parametrize(("power", "verdict"), [(3, "match"), (2, "differs")])
def test_an_options_vector_that_became_a_dict(project, write, power, verdict):
    driver = write(
        "octave/demo.m", "relax([.5; .25; .75], [.125 0 3]); relax([.1; .2], [.25 0 2]);"
    )
    mark = 'opts = "keys MAX_IT=3 RATE=1 over options"'
    port = RELAX_PORT.replace("POWER", str(power))
    before, fix, after = settled(
        project, write, {"relax.m": RELAX}, port, f"[relax.inputs]\n{mark}", driver=driver
    )
    assert (before, after) == ("differs", verdict)
    assert (f"agrees with {mark}" in fix) == (verdict == "match")


def test_a_maker_that_the_port_lacks_is_an_error(project, write):
    write("pyport.toml", '[f.arguments]\nopts = "1 3"\n[f.inputs]\nopts = "keys a=1 over gone"')
    (result,) = project({"f.m": function("y = f(opts)", "y = opts(1);")}, "def f(o): pass").results
    assert result.verdict == "error" and "gone()" in result.message


@pytest.mark.parametrize(
    ("outputs", "body", "port", "mark"),
    [
        (
            "y",
            "y = [find(x > 1); find(x <= 1)];",
            "[np.flatnonzero(x > 1), np.flatnonzero(x <= 1)]",
            'y = "in pieces, 0-based"',
        ),
        ("y", "y = [cos(x), sin(x)]';", "np.c_[np.cos(x), np.sin(x)]", 'y = "transposed"'),
        ("[y, z]", "y = sum(x); z = prod(x);", "x.prod()", 'y = "not ported"'),
    ],
)
def test_an_output_in_another_form(project, write, outputs, body, port, mark):
    contract = '[f.arguments]\nx = "n 1, 0..2"\n[f.sizes]\nn = "5..9"\n'
    write("pyport.toml", contract)
    octave, port = {"f.m": function(f"{outputs} = f(x)", body)}, f"def f(x): return {port}"
    before, fix, after = settled(project, write, octave, port, f"{contract}[f.outputs]\n{mark}")
    assert (before, after) == ("differs", "match") and f"agrees with {mark}" in fix


def test_points_that_the_port_takes_as_rows(project, write):
    contract = '[f.arguments]\nP = "3 n"\n[f.sizes]\nn = "5..9"\n'
    write("pyport.toml", contract)
    octave, port = (
        {"f.m": function("y = f(P)", "y = [1 2 4] * P;")},
        "def f(P): return P @ [1, 2, 4]",
    )
    mark = 'P = "transposed"'
    before, fix, after = settled(project, write, octave, port, f"{contract}[f.inputs]\n{mark}")
    assert (before, after) == ("differs", "match") and mark in fix


def test_only_the_fields_that_are_indices_are_named(project, write):
    octave = {"f.m": function("y = f(s)", "y = s.x(s.at) .* s.times + s.x(s.base) * s.gain;")}
    fields = "'x', [.5; 1.5; 2.25; 4.5; 7.5], 'at', [5; 1; 1; 3; 2], 'times', [2; 1; 3; 3; 1]"
    driver = write("octave/demo.m", f"f(struct({fields}, 'base', 2, 'gain', 3));")
    port = "def f(s): return s['x'][s['at']] * s['times'] + s['x'][s['base']] * s['gain']"
    (result,) = project(octave, port, driver=driver).results
    assert 'agrees with "s.at" = "0-based", "s.base" = "0-based" under' in result.fix


def test_a_changed_argument_is_named_behind_the_marks(project, write):
    write("pyport.toml", '[f.arguments]\nx = "6 1"\nat = "index 1..6"')
    port = "def f(x, at):\n x[at] = 9\n return x"
    (result,) = project({"f.m": function("x = f(x, at)", "x(at) = 9;")}, port).results
    assert "its results agree, but Python changes its argument x" in result.fix


@pytest.mark.parametrize(
    ("keys", "verdict"), [("(i, j)", "match"), ("(j, i)", "differs"), ("(i + 1, j)", "differs")]
)
def test_a_cell_may_be_a_dict_by_subscripts(project, write, keys, verdict):
    write("pyport.toml", '[f.arguments]\nx = "3 1"')
    body = "c = cell(3); for i = 1:3, for j = [1:i-1, i+1:3], c{i, j} = [x(i) x(j)]; end, end"
    places = "for i in np.arange(3) for j in range(3) if i != j"
    port = f"def f(x): return {{{keys}: [x[i], x[j]] {places}}}"
    assert verdicts(project({"f.m": function("c = f(x)", body)}, port)) == {"f": verdict}


def test_a_field_that_changes_is_named_and_can_be_left_out(project, write):
    contract = '[f.arguments]\nx = "3 1"\n'
    write("pyport.toml", contract)
    octave = {"f.m": function("r = f(x)", "r.total = sum(x); r.at = rand;")}
    (result,) = project(octave, "def f(x): return {'total': x.sum()}").results
    assert result.verdict == "inconclusive" and "r.at" in result.message
    write("pyport.toml", f'{contract}[f.outputs]\n"r.at" = "not ported"')
    (result,) = project({}, "def f(x): return {'total': x.sum()}").results
    assert (result.verdict, result.marks) == ("match", {"r.at": "not ported"})
    assert verdicts(project({}, "def f(x): return {'total': x.max()}")) == {"f": "differs"}


def test_axis_0_in_the_ports_tests_is_octaves_first_dimension(project, write):
    body = "y = x; if dim == 1, y = flipud(x); elseif dim == 2, y = fliplr(x); end"
    call = "turn(np.array([[.5, 1.5, 4.25], [2.5, 7.5, 3.5]]), 0)"
    tests = write("test_port.py", f"{NUMPY}from port import turn\ndef test_turn(): {call}")
    octave = {"turn.m": function("y = turn(x, dim)", body)}
    (result,) = project(octave, "def turn(x, dim): return np.flip(x, dim)", driver=tests).results
    assert 'agrees with dim = "0-based"' in result.fix
