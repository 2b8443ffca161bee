"""Inputs for a function that nothing calls: examples and guesses."""

import pytest
from projects import function, project

__all__ = ["project"]


def test_inputs_come_from_the_example_in_the_help(project):
    octave = {
        "twist.m": function(
            "y = twist(v)", "y = [-v(2); v(1)];", "Example:\n  y = twist([1.5; 2.5])"
        )
    }
    (result,) = project(octave, "def twist(v): return np.array([-v[1], v[0]])").results
    assert (result.verdict, result.inputs) == ("match", "examples")


DEGREES = function("k = degrees(W)", "k = sum(W ~= 0);", "Input: W, {}connection matrix")


@pytest.mark.parametrize(
    ("words", "port", "verdict"),
    [
        ("undirected ", "(W != 0).sum(axis=1)", "match"),
        ("", "(W != 0).sum(axis=1)", "edge"),
        ("directed ", "(W != 0).sum(axis=1)", "differs"),
    ],
)
def test_a_guess_differs_only_if_every_kind_does(project, words, port, verdict):
    (result,) = project(
        {"degrees.m": DEGREES.format(words)}, f"def degrees(W): return {port}"
    ).results
    assert (result.verdict, result.inputs) == (verdict, "guessed")
    assert verdict != "edge" or "agrees on symmetric" in result.findings[0].why


@pytest.mark.parametrize(
    ("header", "body", "why"),
    [
        ("y = f(x)", "delete('old.txt'); y = x;", "names delete"),
        ("y = f(filename)", "y = 1;", "like a path"),
    ],
)
def test_nothing_is_guessed_where_it_could_do_harm(project, write, header, body, why):
    write("octave/demo.m", "f(1)")
    report = project({"f.m": function(header, body)}, "def f(x): return x")
    assert (report.results[0].verdict, report.status) == ("inconclusive", 2)
    assert why in report.results[0].message
    assert any("--driver" in note and "demo.m" in note for note in report.notes)


def test_nothing_is_guessed_for_code_that_draws_random_numbers(project):
    """On a number, where every guess might land, shuffling does nothing."""
    octave = {"mix.m": function("y = mix(x)", "y = x; y(:) = y(randperm(numel(y)));")}
    (result,) = project(octave, "def mix(x): return x").results
    assert result.verdict == "inconclusive" and "draws random numbers" in result.message


def test_a_kind_of_guess_that_holds_still_does_not_hide_one_that_changes(project):
    octave = {
        "shaken.m": function("y = shaken(x)", "y = sum(x) + any(x < 0) * noise();"),
        "noise.m": function("y = noise()", "y = rand;"),
    }
    (result,) = project(octave, "def shaken(x): return x.sum()").results
    assert result.verdict == "inconclusive" and "changes between" in result.message


WEIGHED = function(
    "y = weighed(x, w, shift)",
    "if nargin < 2 || isempty(w), w = ones(size(x)); end\n"
    "if nargin < 3, shift = 0.5; end\ny = sum(w .* x) / sum(w) + shift;",
    "Input:\n  x\tsample of values\n  [w\tvector of weights]\n  [shift\tadded to the result]",
)


@pytest.mark.parametrize(
    ("result", "edges"),
    [
        ("np.average(x, weights=w) + shift", []),
        ("x.mean() + shift", ["w given"]),
        ("np.average(x, weights=w) + 0.5", ["shift given"]),
    ],
)
def test_each_optional_argument_of_a_guess_is_passed(project, result, edges):
    port = f"def weighed(x, w=None, shift=0.5): return {result}"
    (found,) = project({"weighed.m": WEIGHED}, port).results
    assert found.verdict == ("edge" if edges else "match")
    assert [each.edge for each in found.findings] == edges


@pytest.mark.parametrize(
    ("body", "port", "verdict"),
    [
        ("y = 2 * a;", "2 * a.T.T", "match"),  # the port shows that it takes an array
        ("y = 2 * a;", "2 * a.tocsr()", "differs"),  # it raises on every kind that fits
        ("y = 2 * a;", "3 * a", "differs"),
        ("y = sum(a(:, :, 1)(:)) + size(a, 3);", "a[:, :, 0].sum() + a.shape[2]", "match"),
        ("y = sum(conj(a)) / numel(a);", "a.mean()", "edge"),
    ],
)
def test_the_code_on_both_sides_guides_a_guess(project, body, port, verdict):
    (result,) = project({"f.m": function("y = f(a)", body)}, f"def f(a): return {port}").results
    assert result.verdict == verdict
    assert "tocsr" not in port or "tocsr" in result.findings[0].difference


def test_a_quarter_turn_in_an_example_is_varied_as_a_rotation(project):
    example = "Example:\n  y = undo([0 -1 0; 1 0 0; 0 0 1])"
    octave = {"undo.m": function("y = undo(R)", "y = R';", example)}
    (result,) = project(octave, "def undo(R): return np.linalg.inv(R)").results
    assert (result.verdict, result.inputs) == ("match", "examples")


@pytest.mark.parametrize(
    ("body", "help", "port"),
    [
        ("y = a(1) * a(2) - a(3);", "", "x, y, z = a; return x * y - z"),
        ("if numel(a) ~= 5, error('5'); end\ny = sum(a);", "", "return sum(a)"),
        ("y = a * ones(4, 1);", "a - a 2x4 matrix", "return a.sum(axis=1)"),
        ("if a < 5 || a > 12, error('speed'); end\ny = 2 * a;", "", "return 2 * a"),
    ],
)
def test_a_guess_has_the_size_and_range_that_the_source_shows(project, body, help, port):
    (result,) = project({"f.m": function("y = f(a)", body, help)}, f"def f(a): {port}").results
    assert (result.verdict, result.inputs) == ("match", "guessed")


@pytest.mark.parametrize("example", ["f(np.array([1.5, 2.5]), half=True)", "f(np.ones((2, 3)))"])
def test_a_docstrings_call_that_only_the_port_allows_gives_way_to_a_guess(project, example):
    body = "if nargin < 2, part = 'all'; end\ny = x(:)' * x / (1 + strcmp(part, 'half'));"
    port = f"def f(x, half=False):\n '>>> {example}'\n return np.vdot(x, x) / (1 + half)"
    octave = {"f.m": function("y = f(x, part)", body, "x, vector of values")}
    (result,) = project(octave, port).results
    assert result.inputs == "guessed" and result.verdict != "differs"
