"""The bridge to Octave: one shared session, started when it is first needed."""

from pyport.octave.session import (
    Outcome,
    assign,
    batch,
    feval,
    run,
    start,
    stop,
    variables,
    version,
)

__all__ = ["Outcome", "assign", "batch", "feval", "run", "start", "stop", "variables", "version"]
