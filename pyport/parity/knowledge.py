"""What a client of the harness, such as the course, may know about functions in advance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.parity.contract import Contract
from pyport.parity.explain import Cause
from pyport.parity.reference import Given


@dataclass(frozen=True)
class Names:
    """What else ports call a function, as regexes for a name in lower case with no underscores."""

    usual: str = ""  # these mean it wherever the arguments fit
    vague: str = ""  # these mean it only where the results look right
    doubtful: str = ""  # and these only where the results agree
    companions: str = ""  # a second function that returns the rest of its outputs


@dataclass(frozen=True)
class Knowledge:
    causes: Sequence[Cause]
    contracts: Mapping[str, Contract]
    names: Mapping[str, Names]
    trusted: Path  # a folder of Octave versions that are known to be right
    calls: Callable[[str], Sequence[Given]] = lambda name: ()  # real inputs to try first
