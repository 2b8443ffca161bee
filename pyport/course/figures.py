"""The figures that the course publishes, as calls for a check to make and results to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import pyport
from pyport.datasets import Dataset, dataset
from pyport.octave import wire
from pyport.parity import compare
from pyport.parity.reference import Given
from pyport.parity.result import Figure, Result

Show = Callable[..., Any]  # from a side's outputs to the numbers to show


@dataclass(frozen=True)
class Step:
    label: str
    args: tuple[Any, ...]
    figures: dict[str, Show]


def _ones_first(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def _column(values: Any) -> np.ndarray:
    return np.reshape(values, (-1, 1)).astype(float)


def _first(value: np.ndarray, *rest: Any) -> np.ndarray:
    return value


class Figures:
    def __init__(self, folder: Path | None) -> None:
        if folder and not folder.is_dir():
            dataset("ex1data1", folder)  # which says what is wrong with it
        self._folder = folder
        self._data: dict[str, Dataset] = {}
        self._steps: dict[str, list[Step]] = {}

    def _read(self, name: str) -> Dataset:
        if name not in self._data:
            self._data[name] = dataset(name, self._folder)
        return self._data[name]

    def calls(self, name: str) -> list[Given]:
        makers: dict[str, Callable[[], list[Step]]] = {
            "computeCost": self._costs,
            "computeCostMulti": lambda: self._costs()[:1],
            "gradientDescent": self._descent,
            "featureNormalize": self._normalisation,
            "gradientDescentMulti": self._house_descent,
            "normalEqn": self._normal_equations,
            "lrCostFunction": self._regularised_cost,
            "predictOneVsAll": self._prediction,
        }
        self._steps[name] = makers.get(name, list)()
        return [
            Given(step.label, tuple(map(wire.canonical, step.args))) for step in self._steps[name]
        ]

    def of(self, results: Sequence[Result]) -> list[Figure]:
        figures: dict[str, Figure] = {}
        for result in results:
            for step in self._steps.get(result.function, []):
                for name, show in step.figures.items():
                    if sides := result.answers.get(step.label):
                        figures.setdefault(
                            name, Figure(name, *(_text(show, side) for side in sides))
                        )
        return list(figures.values())

    def notes(self) -> list[str]:
        return [f"Data for {name}: {data.origin}." for name, data in self._data.items()]

    def _trucks(self) -> tuple[np.ndarray, np.ndarray]:
        data = self._read("ex1data1")
        return _ones_first(data.X), _column(data.y)

    def _costs(self) -> list[Step]:
        return [
            Step(
                f"ex1data1, theta = {text}",
                (*self._trucks(), _column(theta)),
                {f"cost at {text}": _first},
            )
            for text, theta in (("[0; 0]", [0, 0]), ("[-1; 2]", [-1, 2]))
        ]

    def _descent(self) -> list[Step]:
        figures: dict[str, Show] = {
            "theta after 1,500 steps": _first,
            "profit for 35,000 people": lambda theta, *_: theta @ [1, 3.5] * 1e4,
            "profit for 70,000 people": lambda theta, *_: theta @ [1, 7] * 1e4,
        }
        return [Step("ex1data1", (*self._trucks(), _column([0, 0]), 0.01, 1500), figures)]

    def _normalisation(self) -> list[Step]:
        figures: dict[str, Show] = {
            "houses: mu": lambda *outputs: outputs[1],
            "houses: sigma": lambda *outputs: outputs[2],
        }
        return [Step("ex1data2", (self._read("ex1data2").X,), figures)]

    def _house_descent(self) -> list[Step]:
        houses = self._read("ex1data2")
        X, mu, sigma = pyport.featureNormalize(houses.X)
        house = [1, *(([1650, 3] - mu) / sigma)]
        figures: dict[str, Show] = {
            "houses: theta after 400 steps": _first,
            "price by descent": lambda theta, *_: theta @ house,
        }
        args = (_ones_first(X), _column(houses.y), _column([0, 0, 0]), 0.01, 400)
        return [Step("ex1data2", args, figures)]

    def _normal_equations(self) -> list[Step]:
        houses = self._read("ex1data2")
        figures: dict[str, Show] = {
            "houses: theta by normalEqn": _first,
            "price by normalEqn": lambda theta: theta @ [1, 1650, 3],
        }
        return [
            Step("ex1data1", self._trucks(), {"theta by normalEqn": _first}),
            Step("ex1data2", (_ones_first(houses.X), _column(houses.y)), figures),
        ]

    def _regularised_cost(self) -> list[Step]:
        X = _ones_first(np.arange(1, 16).reshape(3, 5).T / 10)
        args = (_column([-2, -1, 1, 2]), X, _column([1, 0, 1, 0, 1]), 3)
        figures: dict[str, Show] = {
            "ex3 cost": _first,
            "ex3 gradient": lambda cost, gradient: gradient,
        }
        return [Step("the test case of ex3", args, figures)]

    def _prediction(self) -> list[Step]:
        # Where an optimiser stops changes the accuracy, so both sides are given the same weights.
        digits = self._read("ex3data1")
        all_theta = pyport.oneVsAll(digits.X, digits.y, 10, 0.1)
        figures: dict[str, Show] = {"digits read right, %": lambda p: 100 * (p == digits.y).mean()}
        return [Step("the digits", (all_theta, digits.X), figures)]


def _text(show: Show, outputs: Sequence[Any]) -> str:
    def flat(value: Any) -> Any:
        try:
            return compare.numbers("", value).ravel()
        except compare.Mismatch:
            return None

    try:
        return "\n".join(f"{number:.10g}" for number in np.ravel(show(*map(flat, outputs))))
    except (ValueError, TypeError, IndexError):  # the port's outputs are missing or misshapen
        return "-"
