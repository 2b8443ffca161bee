"""The requests that the Python worker answers: describe a port's function, and call it."""

import builtins
import contextlib
import functools
import hashlib
import inspect
import pickle
import types
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyport.parity.model.edits import Edit
from pyport.parity.model.outcome import Call, Outcome, Status
from pyport.parity.model.trace import Trace
from pyport.parity.sides import worker
from pyport.parity.sides.python import (
    coverage,
    describing,
    docstrings,
    editing,
    guard,
    loading,
    namespace,
    objections,
    rewrite,
    tracing,
    usercode,
)
from pyport.parity.sides.python.loading import Loaded
from pyport.parity.sides.python.messages import (
    Description,
    MissingPackage,
    Passed,
    Target,
    Unusable,
)
from pyport.parity.sides.python.plain import outlined, plain


def _refuse(*args: Any, **keywords: Any) -> Any:
    raise Unusable("calls input or a debugger, which waits for someone to answer")


builtins.input = builtins.breakpoint = _refuse
builtins.raw_input = _refuse  # type: ignore[attr-defined]
builtins.display = print  # type: ignore[attr-defined]
objections.listen()

run_example = docstrings.run_example


def describe(target: Target) -> Description:
    loaded = loading.load(target)
    if isinstance(loaded, Unusable):
        return Description(problem=str(loaded))
    return describing.describe(loaded.function, loaded.main, loaded.reachable)


def compiled_functions(path: Path, root: Path) -> list[str]:
    """The public functions of an extension module, which has no source to read."""
    try:
        _, module = loading.load_module(path, root, [])
    except Unusable as problem:
        raise ImportError(str(problem)) from None
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    return [name for name, each in public.items() if callable(each) and not isinstance(each, type)]


def rewrites(
    target: Target, rules: Sequence[rewrite.Rule], lines: Collection[rewrite.Line]
) -> list[rewrite.Rewrite]:
    loaded = loading.load(target)
    return [] if isinstance(loaded, Unusable) else rewrite.rewrites(loaded.reachable, rules, lines)


def reached(target: Target, change: rewrite.Rewrite) -> rewrite.Rewrite:
    loaded = loading.load(target)
    return rewrite.within(change, [] if isinstance(loaded, Unusable) else loaded.reachable)


def edits(targets: list[Target], change: rewrite.Rewrite) -> tuple[list[Edit], dict[str, str]]:
    loaded = (each for each in map(loading.load, targets) if isinstance(each, Loaded))
    found = rewrite.as_edits(change, [function for each in loaded for function in each.reachable])
    return found, {edit.unit: editing.text_of(edit.unit) for edit in found}


def trace(
    target: Target,
    call: Call,
    change: rewrite.Rewrite | None,
    guarded: bool,
    most_lines: int,
    notes: bool,
) -> tuple[Outcome, Trace]:
    tracer = tracing.Tracer(most_lines, notes)
    (outcome,) = run(target, [call], change, frozenset(), guarded, tracer)
    return outcome, tracer.trace(outcome.failed)


def run(
    target: Target,
    calls: list[Call],
    change: rewrite.Rewrite | None,
    lines: frozenset[int],
    guarded: bool,
    tracer: tracing.Tracer | None = None,
) -> list[Outcome]:
    """Each outcome has one output: whatever the function returned."""
    loaded = loading.load(target)
    if isinstance(loaded, Unusable):
        return [Outcome(Status.UNUSABLE, message=str(loaded))] * len(calls)
    calls = [
        replace(
            call,
            args=tuple(map(_in_person, call.args)),
            keywords={name: _in_person(value) for name, value in call.keywords.items()},
        )
        for call in calls
    ]
    measured = coverage.measured(loaded.main, loaded.reachable)
    watch = coverage.Watch(measured, lines)
    edits: list[editing.Edit] = [functools.partial(rewrite.apply, change)] if change else []
    changed = rewrite.touched(change, loaded.reachable) if change else []
    if lines:
        edits.append(watch)
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(editing.edited([*changed, *(measured if lines else ())], edits))
        except (SyntaxError, ValueError, TypeError, IndexError):
            return [Outcome(Status.UNUSABLE, message="cannot be rewritten so")] * len(calls)
        stack.enter_context(tracer or contextlib.nullcontext())
        return loaded.world.run(lambda: _run_batch(loaded, calls, watch, guarded))


def _run_batch(
    loaded: Loaded, calls: list[Call], watch: coverage.Watch, guarded: bool
) -> list[Outcome]:
    outcomes = []
    with worker.open_pulse() as pulse:
        for call in calls:
            pulse.write(b".")
            with _variables(loaded.reachable, call.variables):
                outcome = _guarded_attempt(loaded, call) if guarded else _attempt(loaded, call)
            outcomes.append(replace(outcome, lines=watch.newly_reached()))
        pulse.write(b".")
    return outcomes


def _in_person(value: Any) -> Any:
    return (
        getattr(loading.load(value.target), "function", None)
        if isinstance(value, Passed)
        else value
    )


@contextlib.contextmanager
def _variables(functions: list[types.FunctionType], values: Mapping[str, Any]) -> Iterator[None]:
    scopes = [function.__globals__ for function in functions]
    before = [(scope, name, scope[name]) for scope in scopes for name in values if name in scope]
    for scope, name, _ in before:
        scope[name] = values[name]
    yield
    for scope, name, value in before:
        scope[name] = value


def _guarded_attempt(loaded: Loaded, call: Call) -> Outcome:
    with guard.guarding([*call.args, *call.keywords.values()]) as stopped:
        outcome = _attempt(loaded, call)
    return Outcome(Status.STOPPED, message=stopped[0]) if stopped else outcome


def _attempt(loaded: Loaded, call: Call) -> Outcome:
    given = [*call.args, *call.keywords.values()]
    before = [_fingerprint(value) for value in given]
    namespace.refusals.clear()
    try:
        _require_defaults(loaded.main, call)
        result = plain(loaded.function(*call.args, **call.keywords))
    except BaseException as error:
        if isinstance(error, FileNotFoundError) and loaded.world.fetch_files():
            return _attempt(loaded, call)
        failed = _failed(next(iter(namespace.refusals), error))
        return replace(failed, objection=objections.since_last_asked(error))
    objection = objections.since_last_asked()
    if namespace.refusals:
        return _failed(namespace.refusals[0])
    changed = {i: plain(value) for i, value in enumerate(given) if _fingerprint(value) != before[i]}
    return Outcome(
        outputs=(outlined(result, call.most_elements),), changed=changed, objection=objection
    )


def _require_defaults(function: types.FunctionType | None, call: Call) -> None:
    """A default that could not be made holds the reason why."""
    if function and any(isinstance(each, Unusable) for each in function.__defaults__ or ()):
        parameters = list(inspect.signature(function).parameters.values())
        for each in parameters[len(call.args) :]:
            if isinstance(each.default, Unusable) and each.name not in call.keywords:
                raise each.default


def _fingerprint(value: Any) -> list[Any]:
    if callable(value):  # it may keep state of its own, and need not pickle once it is used
        return []
    buffers: list[pickle.PickleBuffer] = []
    body = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return [body, *(hashlib.sha1(each.raw(), usedforsecurity=False).digest() for each in buffers)]


def _failed(error: BaseException) -> Outcome:
    match error:
        case Unusable():
            why = str(error)
        case ModuleNotFoundError():
            why = str(MissingPackage(error))
        case FileNotFoundError():
            why = f"needs a file that is missing: {error}"
        case MemoryError():
            why = f"asks for more memory than there is: {error}{usercode.where_raised(error)}"
        case EOFError():
            why = "reads the keyboard, and waits for someone to answer"
        case _:
            frames = usercode.own_frames(error)
            line = (frames[0].lineno or 0) if frames else 0
            message = usercode.raised(error) + usercode.where_raised(error)
            return Outcome(Status.RAISED, (), message, type(error).__name__, line)
    return Outcome(Status.UNUSABLE, message=why)
