"""What help text says of an argument. No Octave is needed."""

import pytest

from pyport.parity.inputs.roles import SCALARS, description, roles


@pytest.mark.parametrize(
    "text",
    [
        "  (A classical measure.)\n\n  Input:   A    binary matrix\n  Output:  T    a number",
        "  A measure of triangles.\n  A - binary\n        matrix\n  b - a number",
        "  Inputs: A, binary matrix",
        "  A binary matrix",
        "  A = f(B)\n  A = binary matrix",
    ],
)
def test_an_entry_in_a_list_wins_over_a_sentence_that_starts_alike(text):
    assert description("A", text).split() == ["binary", "matrix"]


def test_a_name_on_a_line_of_its_own_is_described_under_it():
    assert description("lambda", "  lambda,\n     a probability\n  b,\n     a count") == (
        "a probability"
    )


def test_a_tab_within_the_next_entry_is_no_indent():
    assert (
        description("dir", "   dir  mean direction\n   [w\t\tnumber of cases]") == "mean direction"
    )


def test_a_switch_is_not_what_its_values_stand_for():
    likely, _ = roles("flag", "0, undirected graph 1, directed graph", None, "", "")
    assert likely[0] in SCALARS
