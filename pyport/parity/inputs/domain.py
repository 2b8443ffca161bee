"""Edges for inputs that pyport made up, and that the port shows to be outside its domain.

A difference on one is kept and reported. It is only not taken for one on an ordinary input.
"""

from pyport.parity.inputs.reference import Reference
from pyport.parity.model.case import Case, Edge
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
EDGES = tuple(_BY_OBJECTION.values())


def edge_for(case: Case, objection: str, reference: Reference) -> Edge | None:
    """A real call, or what a contract allows, is inside the domain whatever Python says."""
    if case.label or case.edge or not reference.contract.inferred:
        return None
    if objection == NOT_REAL and reference.inputs != "guessed":  # a variation keeps signs and spans
        return None
    return _BY_OBJECTION.get(objection)
