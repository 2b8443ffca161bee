"""Where the bundled Octave files and data are: inside an installed package, or beside a clone's."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "octave_ref").is_dir() else _PACKAGE.parent

OCTAVE_REF = _ROOT / "octave_ref"
DATA = _ROOT / "data"
