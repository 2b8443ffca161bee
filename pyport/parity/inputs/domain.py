"""Edges for inputs that pyport made up, and that turn out to be outside a function's domain.

A difference on one is kept and reported. It is only not taken for one on an ordinary input.
"""

from pyport.parity.inputs.reference import Reference
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.values import is_numeric
from pyport.parity.sides.python.objections import NOT_REAL, REFUSED, SINGULAR

REFUSED_INPUT = Edge(
    "an input that the port refuses",
    "pyport made it up, and a check in the port rejects it, where Octave answers",
)
NO_REAL_VALUE = Edge(
    "a root or logarithm with no real value",
    "a guess leads to one on the way; Octave goes on with a complex number, and Python does not",
)
SINGULAR_MATRIX = Edge(
    "a matrix that Python finds singular",
    "a made-up input leads to one; Octave goes on with no warning, and Python raises",
)
_BY_OBJECTION = {REFUSED: REFUSED_INPUT, NOT_REAL: NO_REAL_VALUE, SINGULAR: SINGULAR_MATRIX}
UNSOLVED = Edge(
    "an input on which Octave does not converge",
    "pyport made it up, and Octave's own flag says that its answer is no solution",
)
EDGES = (*_BY_OBJECTION.values(), UNSOLVED)
_SOLVED = ("converged", "success", "exitflag")  # outputs that are positive after a solution


def edge_for(case: Case, objection: str, reference: Reference) -> Edge | None:
    """A real call, or what a contract allows, is inside the domain whatever Python says."""
    if case.label or case.edge or not reference.contract.inferred:
        return None
    outputs = zip(reference.outputs, case.answer.outputs, strict=False)
    flags = [value for name, value in outputs if name.lower() in _SOLVED and is_numeric(value)]
    if any(flag.size == 1 and flag.item().real <= 0 for flag in flags):
        return UNSOLVED
    if objection == NOT_REAL and reference.inputs != "guessed":  # a variation keeps signs and spans
        return None
    return _BY_OBJECTION.get(objection)
