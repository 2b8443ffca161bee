"""The marks that a report tries and suggests, and what they do once written."""

from projects import NUMPY, function, project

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
