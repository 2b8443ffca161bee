"""What a match rests on: edges beyond the script, the hunt for lines, and the course's reach."""

import json
import re

import numpy as np
import pytest

from pyport.parity import assert_parity, check
from pyport.parity.model.result import Coverage, Report
from pyport.parity.report.as_json import as_json
from pyport.parity.report.text import plain_text


@pytest.fixture
def drive(write, check_files, tmp_path):
    def drive(octave, script, python, name="f"):
        write(f"octave/{name}.m", f"function {octave}\nend")
        port = write("port.py", f"import math\nimport numpy as np\n{python}")
        driver = script and write(
            "octave/demo.m", f"rand('state', 1); randn('state', 1);\n{script}"
        )
        (result,) = check_files(port, tmp_path / "octave", driver=driver, edges=True).results
        return result

    return drive


@pytest.mark.parametrize(
    ("octave", "script", "port", "right", "wrong", "edge"),
    [
        (
            "y = f(x, o)\n gain = 1;\n if isfield(o, 'gain'), gain = o.gain; end\n y = gain "
            "* x + o.shift;",
            "f(rand(5, 1), struct('shift', 0.5));",
            "def f(x, o): return o.get({!r}, 1) * x + o['shift']",
            "gain",
            "scale",
            "o.gain given",
        ),
        (
            "y = f(x, varargin)\n o = struct('gain', 1);\n if nargin > 1, o.(varargin{1}) = "
            "varargin{2}; end\n y = o.gain * x;",
            "f(rand(5, 1));",
            "def f(x, gain=1): return gain ** {} * x",
            1,
            2,
            "'gain' given",
        ),
        (
            "y = f(a, b)\n y = numel(conv(a, b)) - numel(b) + a(1);",
            "f(rand(8, 1), rand(8, 1));",
            "def f(a, b): return len(a) + len(b) - 1 - len({}) + a[0]",
            "b",
            "a",
            "longer than the rest",
        ),
        (
            "y = f(x)\n y = min(2 * x + 1, 9);",
            "f(2 + rand(9, 1) * 1.5);",
            "def f(x): return np.minimum(2 * x + 1, {})",
            9,
            90,
            "wider range",
        ),
        (
            "y = f(p, q)\n if abs(p / q - 1) < 1e-9\n y = p;\n else\n y = (p - q) / log(p / "
            "q);\n end",
            "f(2.51, 7.53); f(9.57, 1.59);",
            "def f(p, q): return {} if abs(p / q - 1) < 1e-9 else (p - q) / math.log(p / q)",
            "p",
            0,
            "q equal to p|ties",
        ),
        (
            "y = f(x, how)\n y = x; if strcmpi(how, 'flip'), y = -x; end",
            "f(rand(4, 1), 'flip');",
            "def f(x, how): return -x if {} == 'flip' else x",
            "how.lower()",
            "how",
            "other case",
        ),
        (
            "y = f(x)\n y = sum(x);",
            "f(rand(6, 1));",
            "def f(x):\n    if x.sum() > {}:\n        return 0\n    return x.sum()",
            "np.inf",
            200,
            "x times",
        ),
        (
            "y = f(t, w)\n [t, order] = sort(t); y = t .* w(order);",
            "f(cumsum(rand(1, 9)), rand(1, 9));",
            "def f(t, w): return np.sort(t) * w{}",
            "[np.argsort(t, kind='stable')]",
            "",
            "t out of order",
        ),
        (
            "y = f(x, most)\n y = cumsum(x); y = y .* (y <= most);",
            "f(rand(6, 1), 15);",
            "def f(x, most): return x.cumsum() * {}",
            "(x.cumsum() <= most)",
            "1",
            "tighter limit|wider range",
        ),
        (
            "y = f(x, v, at)\n y = interp1(x, v, at, 'linear', 'extrap');",
            "f([1.5 2.5 4.5 7.5], rand(1, 4), [2.1 3.3 6.2]);",
            "from scipy.interpolate import interp1d\ndef f(x, v, at): return {}",
            "interp1d(x, v, fill_value='extrapolate')(at)",
            "np.interp(at, x, v)",
            "wider range of at",
        ),
        (
            "y = f(x, step)\n y = fix(x / step);",
            "f([0 350 1024 5000 18777], 100);",
            "def f(x, step): return {}",
            "np.trunc(x / step)",
            "x // step",
            "x negative",
        ),
        (
            "y = f(x, most)\n y = round(100 * sum(x, 2) / most);",
            "f([8 7 9; 4 5 3; 10 9 10; 6 2 7; 5 6 5], 30);",
            "def f(x, most): return {}",
            "np.floor(100 * x.sum(1) / most + 0.5)",
            "np.round(100 * x.sum(1) / most)",
            "round numbers|most moved",
        ),
        (
            "y = f(x, edges)\n y = histc(x, edges); y = y(1:end - 1);",
            "f(25 + 50 * rand(1, 30), [0 30 40 60]);",
            "def f(x, edges): return np.histogram({}, edges)[0]",
            "x[x < edges[-1]]",
            "x",
            "values on the edges|halves",
        ),
        (
            "y = f(minutes)\n y = ceil(minutes / 8640);",
            "f([25 9500 31000 153000]);",
            "def f(minutes): return {}",
            "np.ceil(minutes / 8640)",
            "minutes // 8640 + 1",
            "exact multiples",
        ),
        (
            "y = f(x)\n % X is NaN where there is no reading.\n y = max(x);",
            "f([3 8 4; 6 9 2; 7 1 5]);",
            "def f(x): return np.{}(x, axis=0)",
            "nanmax",
            "max",
            "x with NaN",
        ),
        (
            "y = f(x)\n % X holds one or more readings.\n y = std(x);",
            "f(rand(6, 1));",
            "def f(x): return x.std(ddof=int(x.size > {}))",
            1,
            0,
            "x of one element",
        ),
        (
            "y = f(x)\n % X is a vector or a matrix.\n y = x ./ sum(x);",
            "f(rand(6, 1));",
            "def f(x): return x / x.sum({})",
            0,
            "",
            "x a matrix",
        ),
        (
            "y = f(x, n)\n y = sum(x(end - n + 1:end));",
            "f(rand(9, 1), 3);",
            "def f(x, n): return x[{}:].sum()",
            "max(len(x) - n, 0)",
            "-n",
            "n at 0",
        ),
        (
            "y = f(x, tip)\n y = x * (100 + tip);",
            "f(rand(5, 1), 20);",
            "def f(x, tip=None):\n    tip = {}\n    return x * (100 + tip)",
            "15 if tip is None else tip",
            "tip or 15",
            "tip at 0",
        ),
        (
            "y = f(x)\n p = x / sum(x);\n p = p(p > 0);\n y = sum(p .* log(p));",
            "f(0.1 + rand(5, 1));",
            "def f(x):\n    p = (x / x.sum())[{}]\n    return p @ np.log(p)",
            "x != 0",
            ":",
            "x at 0",
        ),
        (
            "y = f(x, limit)\n y = max([0, x(x >= limit)]);",
            "f([0.2 4.4 0.3 9.1 7.7 8.4 9.9 6.3], 1);",
            "def f(x, limit): return x[x >= limit].max({})",
            "initial=0",
            "",
            "one side of limit|wider",
        ),
        (
            "y = f(a, b)\n y = a - b;",
            "f(uint8([200 210; 190 220]), uint8([3 9; 5 7]));",
            "def f(a, b): return a - {}",
            "np.minimum(a, b)",
            "b",
            "all of uint8",
        ),
        (
            "y = f(a, b)\n y = a * b;",
            "f([0.9 0; 0 0.4], [0.7 0; 0 0.2]); f([0.3 0; 0 0.8], [0.6 0; 0 0.5]);",
            "def f(a, b): return a {} b",
            "@",
            "*",
            'not "symmetric"',
        ),
        (
            "y = f(s)\n y = numel(strsplit(s, ' ')) + sum(s == 'e');",
            "f('one two three four');",
            "def f(s): return len(s.split({})) + s.count('e')",
            "",
            "' '",
            "doubled spaces",
        ),
        (
            "y = f(h, c)\n a = h(1) - c(2);\n b = h(2) - c(1);\n if a == b\n y = a;\n else\n"
            " y = (a - b) / log(a / b);\n end",
            "f([140 70], [20 55]);",
            "def f(h, c):\n    a, b = h[0] - c[1], h[1] - c[0]\n    return (a - b) / "
            "np.log(a / b){}",
            " if a != b else a",
            "",
            "coarse numbers|several arguments moved",
        ),
        (
            "y = f(x)\n y = isequal(x(1:10), flipud(x(11:20)));",
            "h = [4 7 1 9 3 8 2 6 5 7]'; f([h; flipud(h)]); f([h; h]);",
            "def f(x): return (x[:{0}] == x[::-1][:{0}]).all()",
            10,
            9,
            "one element changed",
        ),
        (
            "y = f(x)\n d = 2 * x;\n n = numel(d);\n y = sum(d(max(1, n - 9):n));",
            "f(rand(14, 1));",
            "def f(x): return 2 * x[{}:].sum()",
            "-10",
            "len(x) - 10",
            "of size near 10",
        ),
        (
            "y = f(c)\n y = round(2 * sum((1:5) .* c) / sum(c));",
            "f([3 1 600 2200 410]);",
            "def f(c):\n    y = 2 * np.arange(1, 6) @ c / c.sum()\n    return {}",
            "np.floor(y + 0.5)",
            "np.round(y)",
            "small counts",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_that_the_script_hides_is_a_named_edge(
    drive, octave, script, port, right, wrong, edge
):
    result = drive(octave, script, port.format(right))
    assert result.verdict == "match", plain_text(result)
    result = drive(octave, script, port.format(wrong))
    assert result.verdict == "edge" and re.search(edge, result.findings[0].edge), plain_text(result)


def test_lines_that_nothing_reached_are_listed_on_both_sides(drive):
    octave = "y = f(x)\n y = 2 * x;\n if ischar(x)\n y = 0;\n y = 1;\n end"
    result = drive(
        octave, "f(rand(5, 1));", "def f(x):\n    if x is None:\n        return 1\n    return 2 * x"
    )
    assert result.coverage == {"octave": Coverage(4, (4, 5)), "python": Coverage(3, (5,))}
    assert "Lines not reached: Octave 4-5; Python 5" in plain_text(result)
    (described,) = json.loads(as_json(Report([result])))["results"]
    assert (described["coverage"]["octave"], described["inputs"]) == (
        {"lines": 4, "missed": [4, 5]},
        "calls",
    )


def test_a_written_range_bounds_the_hunt(write):
    f = write("f.m", "function y = f(x)\n y = x;\n if x > 50\n y = 50;\n end\nend")
    assert check(f, lambda x: x, {"x": "0..10"}).verdict == "match"
    assert check(f, lambda x: x, {"x": "scalar"}).verdict == "edge"
    assert check(f, lambda x: x, {"x": "scalar"}, edges=["zeros"]).verdict == "match"


def test_a_solver_gets_the_tolerance_that_settles_it(drive):
    octave = "r = f(c)\n r = fzero(@(x) x^3 - c, [0 9], optimset('TolX', 1e-7));"
    port = (
        "from scipy.optimize import brentq\ndef f(c): return brentq(lambda x: x**3 - c, 0, 9, "
        "xtol=1e-6)"
    )
    result = drive(octave, "f(2.5); f(30.5);", port)
    assert result.verdict == "inconclusive" and 'r = "tolerance 1e-' in result.message


LITERAL = {
    "normalEqn": lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y,
    "predictOneVsAll": lambda all_theta, X: (
        np.argmax(np.c_[np.ones(len(X)), X] @ all_theta.T, axis=1) + 1
    ),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
}


@pytest.mark.parametrize("name", LITERAL)
def test_a_literal_translation_of_the_course_matches(name):
    assert_parity(name, LITERAL[name])


def test_a_function_that_only_shares_a_course_name_hears_nothing_of_the_course(drive):
    octave = "g = sigmoid(z)\n g = z ./ (1 + abs(z));"
    result = drive(octave, None, "def sigmoid(z): return 1 / (1 + np.exp(-z))", "sigmoid")
    assert result.verdict == "differs" and "culprit" not in plain_text(result)
    result = drive(octave, None, "def sigmoid(z): return z / (1 + abs(z))", "sigmoid")
    assert (result.verdict, result.notes) == ("match", [])


def test_np_matrix_is_shown_by_a_neighbour(write, check_files):
    normal = "import numpy as np\ndef normalEqn(X, y): return np.linalg.pinv(X.T * X) * X.T * y\n"
    cost = (
        "def computeCost(X, y, theta): return np.power(X * theta.T - y, 2).sum() / (2 * len(X))\n"
    )
    passed = "normalEqn(np.matrix([[1, 2]]), np.matrix([[1]]))"
    for neighbour, verdict in ((cost, "match"), (passed, "match"), ("np.matrix([[1]])", "differs")):
        (result,) = check_files(write("port.py", normal + neighbour), only=["normalEqn"]).results
        assert result.verdict == verdict


def test_words_that_are_data_are_varied_until_they_repeat(drive):
    octave = "n = f(text, word)\n n = numel(strfind(text, word));"
    script = "f('mississippi', 'sip'); f('abracadabra', 'bra');"
    right = "sum(text.startswith(word, i) for i in range(len(text)))"
    assert drive(octave, script, f"def f(text, word): return {right}").verdict == "match"
    assert drive(octave, script, "def f(text, word): return text.count(word)").verdict == "differs"


@pytest.mark.parametrize(
    ("result", "verdict"), [("fit[0]", "match"), ("fit[0], 1", "match"), ("fit", "differs")]
)
def test_more_outputs_than_octaves_must_be_meant(drive, result, verdict):
    port = f"def f(A, b):\n    fit = np.linalg.lstsq(A, b)\n    return {result}"
    assert drive("x = f(A, b)\n x = A \\ b;", "f(rand(9, 3), rand(9, 1));", port).verdict == verdict


def test_a_logical_matrix_that_differs_is_explained(drive):
    octave, port = "y = f(x)\n [r, c] = find(x);\n y = x > 0.5;", "def f(x): return x > 0.6"
    assert drive(octave, "f(rand(4, 4));", port).verdict == "differs"


def test_a_line_that_is_there_twice_is_not_taken_for_a_missing_copy(drive):
    port = (
        "def f(x):\n    y = []\n    for each in x:\n"
        + 2 * "        y.append(each)\n"
        + "    return y"
    )
    result = drive("y = f(x)\n y = x;", "f(rand(4, 1));", port)
    assert result.verdict == "differs" and "copy" not in plain_text(result)
