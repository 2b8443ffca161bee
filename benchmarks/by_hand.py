"""The peer of `pyport check`: Hypothesis's arrays() and one oct2py call for each example.

Run as `python by_hand.py OCTAVE_FOLDER NAME=EXAMPLES ...`. It prints the seconds spent on examples.
"""

import sys
import time

import numpy as np
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from oct2py import octave

import pyport

TENTHS = st.integers(-30, 30).map(lambda k: k / 10)


@st.composite
def arguments(draw, name):
    m, n, labels = draw(st.integers(6, 14)), draw(st.integers(2, 5)), draw(st.integers(2, 5))

    def reals(*shape):
        return draw(arrays(float, shape, elements=TENTHS, fill=st.nothing()))

    def classes():
        return draw(arrays(float, (m, 1), elements=st.integers(0, 1), fill=st.nothing()))

    makers = {
        "warmUpExercise": lambda: (),
        "computeCost": lambda: (reals(m, n), reals(m, 1), reals(n, 1)),
        "gradientDescent": lambda: (reals(m, n), reals(m, 1), reals(n, 1), 0.05, 10),
        "featureNormalize": lambda: (reals(m, n) + np.eye(m, n) * 7,),
        "normalEqn": lambda: (reals(m, n) + np.eye(m, n) * 20, reals(m, 1)),
        "sigmoid": lambda: (reals(m, n),),
        "costFunction": lambda: (reals(n, 1) / 3, reals(m, n), classes()),
        "lrCostFunction": lambda: (reals(n, 1) / 3, reals(m, n), classes(), 1.0),
        "oneVsAll": lambda: (reals(m, n), np.arange(m)[:, None] % labels + 1.0, labels, 1.0),
        "predictOneVsAll": lambda: (reals(labels, n + 1).round(), reals(m, n).round()),
    }
    return makers[name.removesuffix("Multi")]()


def compare(name, examples):
    @seed(0)
    @settings(
        max_examples=examples, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(arguments(name))
    def test(args):
        ours = getattr(pyport, name)(*args)
        ours = ours if isinstance(ours, tuple) else (ours,)
        theirs = octave.feval(name, *args, nout=len(ours))
        for a, b in zip(ours, theirs if len(ours) > 1 else [theirs], strict=True):
            np.testing.assert_allclose(np.ravel(a), np.ravel(b), rtol=1e-6, atol=1e-5)

    test()


if __name__ == "__main__":
    octave.addpath(sys.argv[1])
    start = time.perf_counter()
    for request in sys.argv[2:]:
        function, count = request.split("=")
        compare(function, int(count))
    print(time.perf_counter() - start)
