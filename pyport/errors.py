"""Errors that users can provoke. The command prints their message and no traceback."""


class PyportError(Exception):
    """Something that the user can put right; the message says what and how."""


class InputError(PyportError, ValueError):
    """A file, contract or option that cannot be used as it is."""


class OctaveMissing(PyportError):
    """No working Octave was found."""


class OctaveError(PyportError):
    """Octave code failed."""
