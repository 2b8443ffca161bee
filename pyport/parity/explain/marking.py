"""Adds marks to a function's, to try them."""

import copy
from collections.abc import Mapping
from dataclasses import replace

from pyport.parity.inputs.probing import Prepared
from pyport.parity.model.marks import Marks, marks_on, read_marks

Texts = dict[str, str]  # the text of a mark, by the name that it goes on


def marked(prepared: Prepared, given: Texts, returned: Texts) -> Prepared:
    """With more marks on the arguments that are `given`, and on the outputs."""
    reference = copy.copy(prepared.reference)
    reference.contract = replace(
        reference.contract, argument_marks=_added(reference.contract.argument_marks, given)
    )
    comparator = replace(prepared.comparator, marks=_added(prepared.comparator.marks, returned))
    return replace(prepared, reference=reference, comparator=comparator)


def _added(old: Mapping[str, Marks], texts: Texts) -> dict[str, Marks]:
    both = {
        name: ", ".join(filter(None, [marks_on(name, old).text, texts[name]])) for name in texts
    }
    return {**old, **{name: read_marks(text) for name, text in both.items()}}
