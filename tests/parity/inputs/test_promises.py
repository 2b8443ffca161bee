import pytest

from pyport.parity.inputs.promises import in_help
from pyport.parity.model.outcome import Signature


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X is in metres, NaN where there is no reading.", [("NaN", 0, ())]),
        ("X must not hold NaN. N is not Inf.", []),
        ("X is the data. Gives NaN if N is too large.", []),
        ("For the data X, TOTAL is NaN at the ends.", []),
        ("N is the size of the group; pass Inf if it is unknown.", [("Inf", 1, ())]),
        (
            "X runs from 0 (off) to 1, over N >= 1 steps.",
            [("value", 1, (1,)), ("range", 0, (0, 1))],
        ),
        ("X is strictly between 0 and 1.", []),
        ("X goes from 0 to 2*pi.", []),
        ("X is one or more readings, in any order.", [("single", 0, ()), ("order", 0, ())]),
        ("X is monotonically increasing.", []),
        ("x is the data\n\nNaN is a special value.", []),
    ],
)
def test_a_phrase_is_about_the_argument_that_its_sentence_named_last(text, expected):
    found = in_help(text.split("\n"), Signature("f", ("x", "n"), ("total",))).promises
    assert [(each.topic.value, each.place, each.numbers) for each in found] == expected
