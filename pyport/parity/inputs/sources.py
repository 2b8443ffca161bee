"""Where a function's inputs come from: the first of these that has any.

A written contract; the profile's; the drivers' calls; examples in help, tests and docstrings;
guesses. Nobody asked for the last two, so they run under the guard.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyport.errors import InputError
from pyport.parity.inputs.contract_reader import read_contract
from pyport.parity.inputs.guess import PATIENCE, guesses
from pyport.parity.inputs.infer import argument_names, infer
from pyport.parity.inputs.kinds import Guess
from pyport.parity.inputs.likeness import comparable, namesake
from pyport.parity.inputs.live_reference import Live
from pyport.parity.inputs.probing import NoInputs, foreign_kind
from pyport.parity.inputs.python_calls import for_octave
from pyport.parity.inputs.reference import Reference
from pyport.parity.inputs.setting import Setting
from pyport.parity.model.case import RealCall
from pyport.parity.model.contract import Contract
from pyport.parity.model.outcome import Call, Status
from pyport.parity.model.profile import KnownFunction
from pyport.parity.model.result import ERROR, Undecided
from pyport.parity.model.values import opaque_in
from pyport.parity.sides import folders
from pyport.parity.sides.octave import recording
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.python import docstrings
from pyport.parity.sides.python import recording as python_recording
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.python.messages import PythonCall

Calls = Sequence[RealCall]


@dataclass(eq=False)
class Sources:
    functions: Sequence[OctaveFunction]
    setting: Setting
    drivers: Sequence[Path] = ()
    port: Sequence[Function] = ()

    def __post_init__(self) -> None:
        options = self.setting.options
        in_python = [each for each in self.drivers if is_python(each)]
        in_octave = [each for each in self.drivers if is_octave(each) or each not in in_python]
        made = recording.record_all(in_octave, self.functions, options)
        self.calls: Mapping[OctaveFunction, Calls] = made.calls
        self.problems, self.python_calls = list(made.problems), {}
        if in_python:
            ported = python_recording.record(in_python, self.port, options)
            self.problems, self.python_calls = self.problems + ported.problems, ported.calls

    def _from_python(
        self, calls: Sequence[PythonCall], function: OctaveFunction, partner: Function
    ) -> Calls:
        setting = self.setting
        marks = {**setting.project.marks, **setting.written(function.name).argument_marks}
        return for_octave(calls, function, partner, marks, setting.options.timeout) if calls else []

    def _driven(self, function: OctaveFunction, partner: Function | None) -> Calls:
        ported = (
            self._from_python(self.python_calls.get(partner, []), function, partner)
            if partner
            else []
        )
        return [*self.calls.get(function, ()), *ported]

    def _shown(self, function: OctaveFunction, partner: Function | None) -> Calls:
        """The calls in its help and tests, or else in its port's docstring."""
        options = self.setting.options
        calls = recording.examples([function], options).calls.get(function, [])
        if calls or not (partner and docstrings.examples_in(partner.description.doc)):
            return calls
        found = python_recording.examples([partner], options).calls.get(partner, [])
        calls = [*self._from_python(found, function, partner)]
        # A docstring may show what only the port allows. A guess is then worth more.
        tried = [Call(call.args) for call in calls]
        outcomes = function.run(tried, options.timeout, guarded=True)
        return [] if all(each.status is Status.RAISED for each in outcomes) else calls

    def references(
        self, function: OctaveFunction, known: KnownFunction | None, partner: Function | None
    ) -> list[Reference]:
        """One, or for guesses one for each kind of input that fits."""
        setting, calls = self.setting, self._driven(function, partner)
        if not function.signature.outputs:
            raise NoInputs("it returns nothing")
        if (written := setting.written(function.name)).forms:
            return [self._live(function, written, calls)]
        if known:
            return [self._known(function, known, calls)]
        if calls:
            return [self._like(function, calls, "calls")]
        if named := namesake(function.signature, setting.profile):  # a good guess at what it takes
            return [self._live(function, Contract(named.contract.forms, built_in=True, edges=()))]
        if not function.signature.arguments:
            return [self._live(function, read_contract({"arguments": {}}, function.name))]
        if examples := self._shown(function, partner):
            return [self._like(function, examples, "examples")]
        if not partner:
            raise NoInputs("nothing shows what it takes; write a contract, or give --driver")
        return [
            self._guessed(function, each) for each in guesses(function, partner, setting.options)
        ]

    def _known(self, function: OctaveFunction, known: KnownFunction, calls: Calls) -> Live:
        """A driver's calls are added to the profile's inputs, which show what a script may hide."""
        usable = list(comparable(calls, known))
        own = known.calls(self.setting.profile.data)
        live = self._live(function, known.contract, [*own, *usable])
        if left_out := len(calls) - len(usable):
            live.notes = [f"Right versions disagree on {left_out} of the driver's calls, left out."]
        return live

    def is_called(self, function: OctaveFunction, partner: Function) -> bool:
        return bool(self.calls.get(function) or self.python_calls.get(partner))

    def _guessed(self, function: OctaveFunction, guess: Guess) -> Live:
        live = self._live(function, guess.contract, inputs="guessed")
        live.kind = guess.kind
        live.options = replace(live.options, timeout=PATIENCE * live.options.timeout)
        return live

    def _live(
        self,
        function: OctaveFunction,
        contract: Contract,
        calls: Calls = (),
        inputs: str = "contract",
    ) -> Live:
        marked, unasked = (
            self.setting.marked(contract, function.name),
            inputs in ("examples", "guessed"),
        )
        return Live(function, self.setting.options, marked, calls, inputs, unasked)

    def _like(
        self,
        function: OctaveFunction,
        calls: Calls,
        inputs: str,
    ) -> Live:
        usable = [call for call in calls if not opaque_in(call.args)]
        if not usable:
            name, value = next(
                pair
                for pair in zip(argument_names(function.signature, 99), calls[0].args, strict=False)
                if opaque_in(pair[1])
            )
            why = f"argument {name} holds a {foreign_kind(value)}, which cannot cross to Python"
            raise Undecided(ERROR, f"Octave: {why}")
        try:
            contract = infer(function.signature, [call.args for call in usable], function.source)
        except InputError as error:  # the user did not write it, so it must not end the run
            raise Undecided(ERROR, f"its calls could not be described: {error}") from None
        return self._live(function, contract, usable, inputs)


def is_octave(driver: Path) -> bool:
    return _holds(driver, ".m")


def is_python(driver: Path) -> bool:
    return _holds(driver, ".py") or _holds(driver, ".ipynb")


def _holds(driver: Path, suffix: str) -> bool:
    files = folders.walk(driver) if driver.is_dir() else [driver]
    return any(file.suffix == suffix for file in files)
