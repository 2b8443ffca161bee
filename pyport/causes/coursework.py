"""The course's functions written wrongly on purpose. A port that behaves like one has its fault."""

import numpy as np

from pyport.causes import fits
from pyport.parity import compare
from pyport.parity.explain import Evidence, Sample, close

Array = np.ndarray
DESCENT = "gradientDescent gradientDescentMulti"


def descent(*args: Array, at_once: bool = True, skipped: int = 0) -> Array:
    X, y, theta, alpha, steps = (arg.copy() for arg in args)
    for _ in range(int(steps.item()) - skipped):
        for rows in [slice(None)] if at_once else [slice(j, j + 1) for j in range(len(theta))]:
            theta[rows] -= alpha / len(y) * X[:, rows].T @ (X @ theta - y)
    return theta


def two_parameters_only(evidence: Evidence) -> bool:
    if not evidence.function.startswith(("gradientDescent", "computeCost")):
        return False
    failing, passing = (
        [case.args[0].shape[1] for case in cases] for cases in (evidence.cases, evidence.passing)
    )
    return len(failing) > 2 and 2 not in failing and set(passing) == {2}


def penalty_changed(samples: list[Sample], bias: float, weights: float) -> bool:
    """The cost or the gradient, with the penalty on the bias and on the weights changed so."""

    def holds(sample: Sample) -> bool:
        theta, X, _, penalty = sample.case.args
        extra = penalty / len(X) * np.vstack([bias * theta[:1], weights * theta[1:]])
        extra = (
            (extra * theta).sum() / 2
            if sample.right.size == 1
            else extra.reshape(sample.right.shape)
        )
        return close(sample.right + extra, sample.wrong)

    return all(map(holds, samples))


def scores(all_theta: Array, X: Array) -> Array:
    return all_theta[:, 0] + X @ all_theta[:, 1:].T


def saturated(evidence: Evidence) -> bool:
    """Wrong only for examples whose best score is so far from 0 that a sigmoid rounds it off."""
    if evidence.function != "predictOneVsAll":
        return False
    return any(
        all(
            (
                np.abs(scores(*each.case.args).max(axis=1))[(each.right != each.wrong).ravel()] > 30
            ).all()
            for each in samples
        )
        for samples in evidence.samples()
    )


def _objectives(evidence: Evidence) -> list[str]:
    found = []
    for failure in evidence.failures if evidence.kind == "judged" else []:
        both = [compare.numbers("", side[0]) for side in evidence.sides(failure)]
        worse = max(both, key=lambda fit: fits.costs(failure.case.args, fit).sum())
        found.append(fits.other_objective(failure.case.args, worse))
    return found


def wrong_objective(evidence: Evidence) -> str | None:
    found = _objectives(evidence)
    usual = max(filter(None, found), key=found.count, default=None)
    return usual if len(found) > 1 and 2 * found.count("") < len(found) else None


def under_trained(evidence: Evidence) -> bool:
    """Better than no training, and at the minimum of no objective that we can name."""
    return len(_objectives(evidence)) > 1
