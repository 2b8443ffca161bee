"""Each twin against its original in live Octave. Copy one of these to test a port of your own."""

import pytest

import pyport
from pyport.parity import assert_parity
from pyport.paths import OCTAVE_REF


def test_computeCost():
    assert_parity(OCTAVE_REF / "computeCost.m", pyport.computeCost)


def test_gradientDescent():
    assert_parity(OCTAVE_REF / "gradientDescent.m", pyport.gradientDescent)


def test_featureNormalize():
    assert_parity(OCTAVE_REF / "featureNormalize.m", pyport.featureNormalize)


def test_normalEqn():
    assert_parity(OCTAVE_REF / "normalEqn.m", pyport.normalEqn)


def test_lrCostFunction():
    assert_parity(OCTAVE_REF / "lrCostFunction.m", pyport.lrCostFunction)


def test_oneVsAll():
    assert_parity(OCTAVE_REF / "oneVsAll.m", pyport.oneVsAll)


def test_predictOneVsAll():
    assert_parity(OCTAVE_REF / "predictOneVsAll.m", pyport.predictOneVsAll)


@pytest.mark.parametrize(
    "name",
    ["warmUpExercise", "sigmoid", "costFunction", "computeCostMulti", "gradientDescentMulti"],
)
def test_the_helpers(name):
    assert_parity(name, getattr(pyport, name))
