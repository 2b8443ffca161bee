"""Port numerical code from MATLAB/Octave to Python, and know that the port is right."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyport.files import load as load
    from pyport.linear import computeCost as computeCost
    from pyport.linear import computeCostMulti as computeCostMulti
    from pyport.linear import featureNormalize as featureNormalize
    from pyport.linear import gradientDescent as gradientDescent
    from pyport.linear import gradientDescentMulti as gradientDescentMulti
    from pyport.linear import normalEqn as normalEqn
    from pyport.linear import warmUpExercise as warmUpExercise
    from pyport.logistic import costFunction as costFunction
    from pyport.logistic import lrCostFunction as lrCostFunction
    from pyport.logistic import sigmoid as sigmoid
    from pyport.multiclass import accuracy as accuracy
    from pyport.multiclass import oneVsAll as oneVsAll
    from pyport.multiclass import predictOneVsAll as predictOneVsAll
    from pyport.plots import displayData as displayData
    from pyport.plots import plotData as plotData

# Each name is imported on first use, so that `pyport --help` does not wait for NumPy.
_MODULE_OF = {
    "accuracy": "multiclass",
    "computeCost": "linear",
    "computeCostMulti": "linear",
    "costFunction": "logistic",
    "displayData": "plots",
    "featureNormalize": "linear",
    "gradientDescent": "linear",
    "gradientDescentMulti": "linear",
    "load": "files",
    "lrCostFunction": "logistic",
    "normalEqn": "linear",
    "oneVsAll": "multiclass",
    "plotData": "plots",
    "predictOneVsAll": "multiclass",
    "sigmoid": "logistic",
    "warmUpExercise": "linear",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name in ("parity", "plots"):
        return import_module(f"pyport.{name}")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'pyport' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pyport.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
