"""Inputs for a function that nothing calls: examples and guesses."""

import pytest
from projects import function, project, verdicts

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


@pytest.mark.parametrize(
    ("body", "help", "port"),
    [
        ("y = a';", "a - a rotation matrix", "np.linalg.inv(a)"),
        (
            "y = a(1:3, 1:3)';",
            "Y = F(T) undoes the homogeneous transform T (4x4).",
            "np.linalg.inv(a)[:3, :3]",
        ),
        ("y = sum(a == 1);", "a - vector of zeros and ones", "a.sum()"),
        (
            "y = a(end) * (numel(a) - 1);",
            "a - vector of increasing numbers",
            "a.max() * (len(a) - 1)",
        ),
        ("y = log(a - 20);", "a - a scalar between 30 and 90", "np.log(a - 20)"),
    ],
)
def test_a_guess_is_what_the_help_says(project, body, help, port):
    octave = {"f.m": function("y = f(a)", body, help)}
    (result,) = project(octave, f"def f(a): return {port}").results
    assert (result.verdict, result.inputs) == ("match", "guessed")


def test_an_axis_is_also_guessed_in_order(project):
    octave = {"f.m": function("y = f(t)", "y = t(end) - t(1);")}
    (result,) = project(octave, "def f(t): return np.ptp(t)").results
    assert result.verdict == "edge" and "increasing" in result.findings[0].why


@pytest.mark.parametrize(("help", "verdict"), [("", "edge"), ("a - a matrix", "differs")])
def test_a_port_that_raises_gets_another_reading_unless_the_help_is_plain(project, help, verdict):
    octave = {"f.m": function("y = f(a)", "y = size(a, 1) + max(a(:));", help)}
    (result,) = project(octave, "def f(a): return len(a) + max(a)").results
    assert result.verdict == verdict


def test_a_port_of_the_form_with_one_output_does_not_differ(project):
    body = "r = norm(x); u = x / r;\nif nargout < 2, r = [r; u]; end"
    octave = {"f.m": function("[r, u] = f(x)", body, "x - vector of values")}
    port = "def f(x): return np.r_[np.linalg.norm(x), x / np.linalg.norm(x)]"
    (result,) = project(octave, port).results
    assert result.verdict == "edge" and "ask for one output" in result.findings[0].why
    assert verdicts(project({}, port.replace("x /", "x *"))) == {"f": "differs"}


def test_an_array_is_unpacked_only_where_octave_gives_several_outputs(project):
    body = "if isscalar(x), a = x * eye(2); else a = x(1); b = x(2); end"
    help = "Example:\n  [a, b] = f([1.5 2.5])\n  a = f(0.5)"
    port = "def f(x): return x * np.eye(2) if np.isscalar(x) else np.ravel(x)[:2]"
    (result,) = project({"f.m": function("[a, b] = f(x)", body, help)}, port).results
    assert result.verdict in ("match", "edge")


def test_handles_to_a_drawing_are_not_compared(project):
    octave = {"f.m": function("h = f(x)", "h = plot(x);", "x - vector of values")}
    (result,) = project(octave, "def f(x): return [object()]").results
    assert result.verdict == "inconclusive" and "handles" in result.message


@pytest.mark.parametrize(
    ("port", "noted"),
    [
        ("import datetime\ndef f(t: datetime.datetime): return t.year", True),
        ("def f(t):\n 't : str'\n return t.upper()", True),
        ("def f(t): return t['year']", True),
        ("def f(t: float): return t.year", False),
        ("def f(t: str): return 3 * t", False),
    ],
)
def test_a_port_that_takes_another_type_cannot_be_called(project, port, noted):
    (result,) = project({"f.m": function("y = f(t)", "y = 2 * t;", "t - a scalar")}, port).results
    assert result.verdict == "differs"
    assert noted == ("Python raised" in " ".join(result.notes))


@pytest.mark.parametrize("line", ["s[up - 1] = 2", "s[[0, 3, 4]] = o[1]"])
def test_options_and_disjoint_indices_are_moved_only_as_edges(project, write, line):
    body = "y = x; y(up) = x(up) * opts(2); y(down) = -x(down);"
    call = "f([.5 1.5 2.25 4.5 7.5 3.25], [1 4 5], [2 3 6], [0 2 .5 7 100 zeros(1, 10)]);"
    port = f"def f(x, up, down, o):\n s = x**0\n {line}\n s[down - 1] = -1\n return s * x"
    octave = {"f.m": function("y = f(x, up, down, opts)", body)}
    (result,) = project(octave, port, driver=write("octave/demo.m", call)).results
    assert result.verdict == "edge"


def test_rows_beside_columns_that_fit_by_chance_are_not_the_only_guess(project):
    octave = {"f.m": function("y = f(a, b)", "y = cos(a) * b;", "a, b: points")}
    (result,) = project(octave, "import math\ndef f(a, b): return math.cos(a) * b").results
    assert result.verdict in ("match", "edge")


@pytest.mark.parametrize(("test", "verdict"), [("<", "match"), ("<=", "edge")])
def test_a_guessed_threshold_is_also_met_exactly(project, test, verdict):
    help = "x - vector of values\nlow - a scalar"
    octave = {"f.m": function("x = f(x, low)", "x(x < low) = 0;", help)}
    port = f"def f(x, low): return np.where(x {test} low, 0, x)"
    assert verdicts(project(octave, port)) == {"f": verdict}


def test_an_array_where_the_port_has_a_switch_cannot_be_passed(project):
    octave = {"f.m": function("y = f(x, w)", "y = x' * w;", "x - vector\nw - vector")}
    port = "def f(x, weighted=False): return x.sum() if weighted else 0"
    (result,) = project(octave, port).results
    assert result.verdict == "differs" and "a switch" in " ".join(result.notes)
