"""Checks that a Python function agrees with its Octave original, and says why if it does not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyport.api import assert_parity, check, freeze

__all__ = ["assert_parity", "check", "freeze"]


def __getattr__(name: str) -> object:
    # Late, because the workers import this package too and need none of it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("pyport.api"), name)
