"""The convention search, on answers that are worked out here in place of Octave's."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest

from pyport.parity.calling.convention import NATIVE, TURNED
from pyport.parity.calling.scoring import AGREES
from pyport.parity.calling.search import Search
from pyport.parity.inputs import generate
from pyport.parity.inputs.contract_reader import read_contract
from pyport.parity.inputs.probing import prepare
from pyport.parity.inputs.reference import Reference
from pyport.parity.model.options import Options
from pyport.parity.model.outcome import Outcome, Signature
from pyport.parity.sides.python import functions


@pytest.fixture(scope="module")
def interpreter():
    with contextlib.closing(functions.Interpreter()) as interpreter:
        yield interpreter


@pytest.fixture
def best(interpreter):
    contract = read_contract({"arguments": {"X": "m n", "y": "m 1", "w": "n 1"}}, "test")

    def answered(case):
        X, y, w = case.args
        return replace(case, answer=Outcome(outputs=((X @ w - y).T @ (X @ w - y), X.T @ y)))

    cases = [answered(draft.finish()) for draft in generate.drafts(contract.forms, 8, "test")]
    signature = Signature("f", ("X", "y", "w"), ("e", "g"))
    reference = Reference(
        signature, contract, Options(), "contract", signature.outputs, stored={"probe": cases}
    )
    return lambda port: Search(prepare(reference)).best(functions.live(port, interpreter))[0]


def test_order_layout_and_outputs_are_found(best):
    found = best(lambda w, X, y: (X.T @ y, "done", np.sum((X @ w - y)[:, 0] ** 2)))
    assert found.score == AGREES
    assert found.convention.sources == (("w", 2), ("X", 0), ("y", 1))
    assert (found.convention.layouts[1:], found.convention.outputs) == ((NATIVE, NATIVE), (2, 0))


def test_a_switch_is_set_to_get_an_output_even_a_wrong_one(best):
    def port(X, y, w, verbose=False, both=False):
        error = np.sum((X @ w - y) ** 2)
        return (error, -X.T @ y) if both else error

    found = best(port)
    assert (found.convention.flags, found.covers) == (("both",), 2) and found.score < AGREES


def test_a_row_needs_a_sign_from_the_port(best):
    def hidden_by_a_row(X, y, w):
        return np.sum((X @ w - y) ** 2) / len(y)

    def written_for_a_row(X, y, w):
        return np.sum((X @ w - y[0, :]) ** 2)

    assert best(hidden_by_a_row).score < AGREES
    found = best(written_for_a_row)
    assert (found.score, found.convention.layouts[1]) == (AGREES, TURNED)
