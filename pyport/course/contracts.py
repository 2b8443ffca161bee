"""What the course's functions may be given, in the contracts that users write too."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.causes import fits
from pyport.parity.contract import STANDARD, Contract, Dialect
from pyport.parity.contract_reader import read_contract
from pyport.parity.dice import Dice
from pyport.parity.inputs import Draft, Edge
from pyport.parity.knowledge import Names

_SPELLINGS = {
    "X": r"(my|train)?x(data|train|mat|matrix)?|features|data",
    "y": r"(my|train)?y(data|train|vec)?|labels?|targets?",
    "theta": r"(my|init|initial)?(theta|params?|w|weights)(s|0|start|init|in)?",
    "all_theta": r"(my|all)?(theta|params?|w|weights)(s|all)?",
    "alpha": r"(my)?alpha|(learning)?rate|lr|eta|step",
    "num_iters": r"(num|n|no|max)?(of)?(iter|iteration|epoch|step)s?(num)?",
    "lambda": r"(my|reg)?l(a?m?b?d?a?)(val|reg|t)?|reg(param)?|learningrate",
    "num_labels": r"(num|n|no)(of)?(label|class)(s|es)?|k",
}
_SCALES = ["large scale", "tiny scale"]
_LINEAR = {"X": "m n, ones first", "y": "m 1", "theta": "n 1"}
_DESCENT = _LINEAR | {"alpha": "0.01..0.1", "num_iters": "whole 1..20"}
_LINEAR_EDGES = ["one row", "zeros", *_SCALES, "integer type"]
# With theta this small the textbook cost keeps its digits.
_LOGISTIC = {"theta": "n 1, -1..1", "X": "m n, ones first", "y": "m 1, whole 0..1"}
_LOGISTIC_EDGES = ["one row", "zeros", "large scale", "integer type", "uint8 type", "bool type"]
# With a penalty and every label present, there is one optimum.
_TRAINER = {"X": "m n", "y": "m 1, labels 1..K", "num_labels": "= K", "lambda": "0.1..3"}
_PREDICTOR = {"all_theta": "K n+1", "X": "m n"}


def _contract(*forms: dict[str, Any], edges: list[str], **rest: Any) -> Contract:
    tables = [form if "arguments" in form else {"arguments": form} for form in forms]
    # The course's grader takes a vector whichever way it lies, so solutions differ in that.
    tables[0] = tables[0] | {"edges": edges, "outputs": dict.fromkeys("123", "row or column")}
    contract = read_contract(tables, "the course's contract")
    return replace(contract, by_position=True, spellings=_SPELLINGS, **rest)


def _between_cut_offs(draft: Draft, dice: Dice) -> None:
    """Octave's pinv drops what is below 2 eps of a 2 x 2 matrix's norm, and NumPy's below 1e-15."""
    draft.values[0] = np.diag([1, dice.between(23, 30) * 1e-9])


def _failed_classifier(draft: Draft, dice: Dice) -> None:
    rows = np.arange(len(draft.values[0]))[:, None]
    draft.values[0] = np.where(rows == dice.between(0, len(rows) - 1), np.nan, draft.values[0])


_UNEQUAL_SCALES = Edge(
    "unequal scales",
    "raw features, such as the powers of one number, can differ in size by a factor of 4e7",
    sizes=lambda form, sizes: sizes.update(m=2, n=2),
    values=_between_cut_offs,
    exact=True,
)
_FEWER_LABELS = Edge(
    "fewer labels",
    "other problems do not have ten classes",
    sizes=lambda form, sizes: sizes.update(K=3 if sizes["K"] != 3 else 2),
    any_dialect=True,
)
_NAN_WEIGHTS = Edge(
    "NaN weights", "a classifier whose training diverged holds NaN", values=_failed_classifier
)


def _with_and_without_ones(place: int, *dialects: Dialect) -> tuple[Dialect, ...]:
    """Some notebooks give X its column of ones once, at the top, for every function."""

    def given_ones(dialect: Dialect) -> Dialect:
        def arguments(*args: Any) -> tuple[Any, ...]:
            own = list(dialect.arguments(*args))
            own[place] = np.insert(own[place], 0, 1, axis=1)
            return tuple(own)

        name = ", ".join(filter(None, [dialect.name, "X with its column of ones"]))
        return replace(dialect, name=name, arguments=arguments, habit="ones")

    return (*dialects, *map(given_ones, (STANDARD, *dialects)))


def _also_for_ten(dialect: Dialect, count: Callable[..., int]) -> tuple[Dialect, Dialect]:
    """Ports that put label 10 in row 0 often spell out the 10. Then ten labels are ordinary."""
    name = f"{dialect.name}, with ten labels"
    return dialect, replace(dialect, name=name, applies=lambda *args: count(*args) == 10)


_FROM_ZERO, _LAST_FIRST = "labels 0..K-1", "row 0 for the last label"
_TRAINERS = _with_and_without_ones(
    0,
    Dialect(_FROM_ZERO, "zero", arguments=lambda X, y, *rest: (X, y - 1, *rest)),
    *_also_for_ten(
        Dialect(_LAST_FIRST, "last", first_output=lambda fit: np.roll(fit, -1, axis=0)),
        lambda X, y, num_labels, penalty: num_labels.item(),
    ),
)
_PREDICTORS = _with_and_without_ones(
    1,
    Dialect(f"{_FROM_ZERO}, as its trainer has them", "zero", first_output=lambda p: p + 1),
    *_also_for_ten(
        Dialect(_LAST_FIRST, "last", arguments=lambda fit, X: (np.roll(fit, 1, axis=0), X)),
        lambda all_theta, X: len(all_theta),
    ),
)

CONTRACTS = {
    "warmUpExercise": _contract({}, edges=[]),
    "computeCost": _contract(_LINEAR, edges=_LINEAR_EDGES),
    "gradientDescent": _contract(_DESCENT, edges=_LINEAR_EDGES),
    "featureNormalize": _contract({"X": "m n"}, edges=["one column", *_SCALES, "integer type"]),
    "computeCostMulti": _contract(_LINEAR, edges=_LINEAR_EDGES),
    "gradientDescentMulti": _contract(_DESCENT, edges=_LINEAR_EDGES),
    "normalEqn": _contract(
        {"X": "m n", "y": "m 1"},
        edges=["dependent columns", *_SCALES, "integer type"],
        own_edges=(_UNEQUAL_SCALES,),
    ),
    "sigmoid": _contract(
        {"z": "m n"}, {"z": "m 1"}, {"z": "scalar"}, edges=["zeros", *_SCALES, "integer type"]
    ),
    "costFunction": _contract(_LOGISTIC, edges=_LOGISTIC_EDGES),
    "lrCostFunction": _contract(_LOGISTIC | {"lambda": "0..3"}, edges=_LOGISTIC_EDGES),
    "oneVsAll": _contract(
        {"arguments": _TRAINER, "sizes": {"K": "2..5", "n": "2..4", "m": "K+3..30"}},
        {"arguments": _TRAINER, "sizes": {"K": 10, "n": "2..4", "m": "20..39"}},
        edges=["integer type", "uint8 type"],
        own_edges=(_FEWER_LABELS,),
        examples=50,
        judge=fits.judge,
        dialects=_TRAINERS,
    ),
    "predictOneVsAll": _contract(
        {"arguments": _PREDICTOR, "sizes": {"K": "2..5"}},
        {"arguments": _PREDICTOR, "sizes": {"K": 10}},
        edges=["one row", "one column", "ties", "large scale", "integer type"],
        own_edges=(_NAN_WEIGHTS, _FEWER_LABELS),
        dialects=_PREDICTORS,
        follows="oneVsAll",
    ),
}

_COST = r"(get|compute|calc|calculate)?(lr|logistic|linear)?(cost|loss|j)(function|func|fn|fun)?"
_ANY_COST = r"(?!.*(grad|plot|nn|deriv)).*(cost|loss).*|j|mse"
_GRADIENT = r"(?!.*(desc|check|plot|sigmoid)).*(grad|deriv).*"
_REG = "(reg|regularized|regularised|regularization|withreg)"
_ONE_VS_ALL = "(onevs?(all|rest)|ova|ovr)"

NAMES = {
    "warmUpExercise": Names(usual=r"warmup", doubtful=r"identity(matrix)?"),
    "computeCost": Names(usual=r"computercost", vague=_ANY_COST),
    "gradientDescent": Names(
        usual=r"(batch|run)?grad(ient)?desc(ent)?|descendgradient",
        vague=r"b?gd|(?!.*(stoch|mini|sgd|multi)).*desc.*",
    ),
    "featureNormalize": Names(
        usual=r"features?(normali[sz](e|ation)|scaling)|normali[sz]efeatures?",
        vague=r".*(normali[sz]|standardi[sz]).*",
    ),
    "computeCostMulti": Names(usual=rf"{_COST}multi\w*"),
    "gradientDescentMulti": Names(usual=r"grad(ient)?desc(ent)?multi\w*"),
    "normalEqn": Names(usual=r"norm(al)?eq(n|tn|uation)?s?"),
    "sigmoid": Names(usual=r"sigmoid(function|func)", doubtful=r"logistic|g"),
    "costFunction": Names(vague=_ANY_COST, companions=_GRADIENT),
    "lrCostFunction": Names(
        usual=rf"{_COST}{_REG}|{_REG}{_COST}|lr{_COST}",
        vague=_ANY_COST,
        companions=rf"{_GRADIENT}|gradientdescent",
    ),
    "oneVsAll": Names(usual=rf"(train|fit)?{_ONE_VS_ALL}(train|training|classifier)?"),
    "predictOneVsAll": Names(
        usual=rf"predict(all|{_ONE_VS_ALL})|{_ONE_VS_ALL}predict(ion)?",
        vague=r"(?!.*nn).*predict.*",
    ),
}
