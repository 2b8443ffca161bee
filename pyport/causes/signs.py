"""The signs by which causes are told apart, where one does not fit on its line of the table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from pyport.octave import Outcome
from pyport.parity import compare
from pyport.parity.explain import Evidence, Sample, close, cured_when
from pyport.parity.inputs import Case
from pyport.parity.spec import Spec


def _ratio(sample: Sample) -> float:
    """The one number by which the wrong value is a multiple of the right one, or NaN."""
    right, wrong = sample.right, sample.wrong.reshape(sample.right.shape)
    ratio = (np.vdot(right, wrong) / np.vdot(right, right)).real
    return ratio if ratio and close(ratio * right, wrong) else np.nan


def constant_factor(samples: list[Sample]) -> str | None:
    ratios = np.array([_ratio(each) for each in samples if each.right.any()])
    if len(ratios) < 2 or not np.allclose(ratios, ratios[0], rtol=1e-8, atol=0):
        return None
    simple = Fraction(ratios[0]).limit_denominator(100)
    factor = simple if np.isclose(float(simple), ratios[0], rtol=1e-9) else f"{ratios[0]:.10g}"
    return f"{samples[0].name} is {factor} times"


def _sizes(sample: Sample) -> dict[str, float]:
    """The sizes of a case, by every name that a user might know them."""
    sizes: dict[str, float] = dict(sample.case.sizes)
    for name, value in zip(sample.case.form.arguments, sample.case.args, strict=True):
        if isinstance(value, np.ndarray) and value.dtype != object:
            sizes[f"numel({name})"] = value.size
            sizes |= {f"size({name}, {axis})": size for axis, size in enumerate(value.shape, 1)}
    return sizes


def _size_factors(sizes: dict[str, float]) -> Iterator[tuple[str, float]]:
    for name, size in sizes.items():
        if size > 1:
            yield from ((name, size), (f"1/{name}", 1 / size))
            yield from ((f"2*{name}", 2 * size), (f"1/(2*{name})", 0.5 / size))
            yield from ((f"sqrt({name})", size**0.5), (f"1/sqrt({name})", size**-0.5))
            yield from (
                (f"({name}-1)/{name}", 1 - 1 / size),
                (f"{name}/({name}-1)", size / (size - 1)),
            )
            yield from (
                (f"{name}/{other}", size / value) for other, value in sizes.items() if value
            )


def size_factor(samples: list[Sample]) -> str | None:
    # One size throughout cannot be told from a constant.
    ratios = [_ratio(each) for each in samples]
    if np.allclose(ratios, ratios[0], rtol=1e-8):
        return None
    fits = [
        [
            name
            for name, factor in _size_factors(_sizes(each))
            if np.isclose(factor, ratio, rtol=1e-8)
        ]
        for each, ratio in zip(samples, ratios, strict=True)
    ]
    factor = next((name for name in fits[0] if all(name in others for others in fits)), None)
    return factor and f"{samples[0].name} is {factor} times"


def other_normalisation(samples: list[Sample]) -> bool:
    """A standard deviation, or what is divided by one, over m where it should be over m - 1."""

    def fits(sample: Sample) -> bool:
        shares = [1 - 1 / size for size in _sizes(sample).values() if size > 1]
        factors = np.sqrt([*shares, *np.reciprocal(shares)])
        return bool(np.isclose(factors, _ratio(sample), rtol=1e-8).any())

    return all(map(fits, samples))


def constant_offset(samples: list[Sample]) -> str | None:
    offset = (samples[0].wrong.flat[0] - samples[0].right.flat[0]).real
    if np.isfinite(offset) and all(
        close(each.right + offset, each.wrong, 1e-11) for each in samples
    ):
        return f"{samples[0].name} is off by {offset:+.6g}"
    return None


def one_less(samples: list[Sample]) -> bool:
    return all(
        compare.is_whole(each.right) and close(each.right - 1, each.wrong, 0) for each in samples
    )


def single_precision(samples: list[Sample]) -> bool:
    """Errors of about 1e-7 that follow no pattern, as a constant factor of 1 + 1e-7 would."""
    errors = [
        compare.gaps(each.right, each.wrong).max() / compare.magnitude(each.right)
        for each in samples
    ]
    rounded = all((each.wrong.astype(np.complex64) == each.wrong).all() for each in samples)
    return np.median(errors) < (1e-5 if rounded else 3e-7) and max(errors) < 1e-4


def rounded_off(samples: list[Sample]) -> str | None:
    for digits in range(10):
        if all(close(np.round(each.right, digits), each.wrong, 1e-13) for each in samples):
            return f"{samples[0].name} is rounded to {digits} decimals"
    return None


def another_output(samples: list[Sample]) -> bool:
    def equal(place: int, sample: Sample) -> bool:
        other = compare.numbers("", sample.outputs[place])
        return close(other, sample.wrong)

    return any(all(equal(i, each) for each in samples) for i in range(len(samples[0].outputs)))


def one_step_behind(samples: list[Sample]) -> bool:
    longer = [each for each in samples if min(each.right.size, each.wrong.size) > 1]
    return len(longer) > 1 and all(
        close(each.right.ravel()[: each.wrong.size - 1], each.wrong.ravel()[1:]) for each in longer
    )


def wrapped(samples: list[Sample]) -> bool:
    """Wrong only where Octave sits at the limit of an integer type."""

    def fits(sample: Sample) -> bool:
        limits = {-(2**15), -128, 0, 127, 255, 2**15 - 1, 2**16 - 1, 2**31 - 1, -(2**31), 2**32 - 1}
        integer = any(np.asarray(x).dtype.kind in "iu" for x in sample.case.answer.outputs)
        return integer and set(sample.right[sample.right != sample.wrong].tolist()) <= limits

    return all(map(fits, samples))


def up_to_sign(samples: list[Sample]) -> bool:
    def fits(sample: Sample) -> bool:
        right = sample.right.reshape(-1, 1) if 1 in sample.right.shape else sample.right
        wrong = sample.wrong.reshape(right.shape)
        return right.size > 1 and close(right, wrong * np.sign((right * wrong).sum(axis=0)))

    return all(map(fits, samples))


def reordered(samples: list[Sample]) -> bool:
    return all(close(np.sort(each.right, None), np.sort(each.wrong, None)) for each in samples)


def unsolved(evidence: Evidence) -> bool:
    """Every output is zeros, or ones, or is one of the arguments handed back."""

    def untouched(value: Any, args: Any) -> bool:
        value = compare.numbers("", value)
        return not value.any() or (value == 1).all() or any(close(arg, value, 0) for arg in args)

    return all(
        untouched(value, failure.case.args)
        for failure in evidence.failures
        for value in evidence.sides(failure)[1]
        if not isinstance(value, type)
    ) and not any(failure.outcome.error for failure in evidence.failures)


def reads_global(evidence: Evidence) -> str | None:
    """The port agrees once a global that it reads is set to the size or argument of that name."""
    main = evidence.caller.main

    def values(case: Any) -> dict[str, Any]:
        pairs = zip(case.form.arguments.items(), case.args, main.layouts, strict=False)
        known = {
            name: main.hand_over(node, value, layout, case) for (name, node), value, layout in pairs
        }
        return {name: value for name, value in {**case.sizes, **known}.items() if name in read}

    read = {name for part in evidence.caller.parts for name in part.function.description.variables}
    names = [*values(evidence.cases[0])]
    cured = names and evidence.cured(
        lambda cases: evidence.caller.run(cases, None, [*map(values, cases)])
    )
    return " and ".join(names) if cured else None


def away_from_zero(spec: Spec, value: np.ndarray) -> np.ndarray:
    return value if spec.whole else value * (1 + 1e-12)


def with_ones(spec: Spec, value: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(value)), value]) if spec.layout == "array" else value


def without_ones(spec: Spec, value: np.ndarray) -> np.ndarray:
    return value[:, 1:] if "ones first" in spec.words else value


RANGES = (("range", "range"), ("arange", "np.arange"))


def transposed(samples: list[Sample]) -> bool:
    return all(
        each.right.T.shape == each.wrong.shape and close(each.right.T, each.wrong)
        for each in samples
    )


def conjugated(samples: list[Sample]) -> bool:
    return all(each.right.imag.any() and close(each.right.conj(), each.wrong) for each in samples)


def agrees_transposed(evidence: Evidence) -> str | None:
    """For an output that is judged, and so is never equal element by element."""

    def run(cases: list[Case]) -> list[Outcome]:
        outcomes = evidence.caller.run(cases)
        return [replace(o, outputs=tuple(map(np.transpose, o.outputs))) for o in outcomes]

    judged = evidence.judge.contract.judge and not evidence.failures[0].outcome.error
    return evidence.judge.names[0] if judged and evidence.cured(run) else None


def row_major(samples: list[Sample]) -> bool:
    """The right elements, laid into the output in the other order."""
    return not transposed(samples) and all(
        close(each.right.ravel("F"), each.wrong.ravel()) and min(each.right.shape) > 1
        for each in samples
    )


def frobenius(samples: list[Sample]) -> bool:
    def fits(sample: Sample) -> bool:
        matrices = [arg for arg in sample.case.args if np.ndim(arg) == 2 and min(arg.shape) > 1]
        ratios = [np.linalg.norm(each) / np.linalg.norm(each, 2) for each in matrices]
        return bool(np.isclose([*ratios, *np.reciprocal(ratios)], _ratio(sample), rtol=1e-8).any())

    return all(map(fits, samples))


def reduced_again(samples: list[Sample]) -> bool:
    """One number, where Octave has one for each column."""
    reductions = (np.sum, np.mean, np.max, np.min, np.prod)
    wide = all(each.right.size > 1 for each in samples)
    return wide and any(all(close(f(s.right), s.wrong) for s in samples) for f in reductions)


def needs_floats(evidence: Evidence) -> bool:
    """The port agrees if it gets floats for integers, and its result is rounded and clipped."""

    def run(cases: list[Case]) -> list[Outcome]:
        wide = [replace(case, args=tuple(map(widened, case.args))) for case in cases]
        outcomes = zip(cases, evidence.caller.run(wide), strict=True)
        return [
            replace(o, outputs=tuple(map(narrowed, o.outputs, c.answer.outputs)))
            for c, o in outcomes
        ]

    def widened(value: Any) -> Any:
        return value.astype(float) if np.asarray(value).dtype.kind in "iu" else value

    def narrowed(value: Any, like: Any) -> Any:
        if np.asarray(like).dtype.kind not in "iu" or isinstance(value, type):
            return value
        limits = np.iinfo(like.dtype)
        return np.clip(np.floor(compare.numbers("", value) + 0.5), limits.min, limits.max)

    integers = any(np.asarray(arg).dtype.kind in "iu" for arg in evidence.cases[0].args)
    far = any(failure.difference.gap > 1 for failure in evidence.failures)  # or it is rounding
    return integers and far and evidence.cured(run)


def agrees_just_past_halves(evidence: Evidence) -> bool:
    """Whole-number results only, since a nudge would also settle a comparison with a threshold."""
    gaps = [np.abs(each.right - each.wrong) for samples in evidence.samples() for each in samples]
    by_one = bool(gaps) and all(np.isin(gap, (0, 1)).all() for gap in gaps)
    logical = any(np.asarray(x).dtype == bool for x in evidence.cases[0].answer.outputs)
    return by_one and not logical and bool(cured_when(away_from_zero, each=False)(evidence))
