"""Read a text table, a MAT file or a file saved by Octave, whatever its extension."""

import functools
import gzip
import json
import os
import re
import stat
import zlib
from pathlib import Path
from typing import Any

from pyport.errors import InputError, OctaveError
from pyport.files import variables
from pyport.files.table import read_table

MAX_BYTES = 1_000_000_000

_OCTAVE_TEXT = re.compile(rb"\n[#%] name: .*\n[#%] type: ")
# A double matrix of 2, 3 or 4 dimensions that is stored as floats. Octave 10 loads it as zeros.
_FLOAT_BINARY = re.compile(
    rb"\0\0\0(?:complex )?matrix(?:\xfe.{11}|\xfd.{15}|\xfc.{19})\x06", re.DOTALL
)
_HEAD_BYTES = 4096


def load(path: str | os.PathLike[str], *, decimal: str | None = None) -> Any:
    """Return a 2-D float array for a text table, or a dict of variables for a MAT or Octave file.

    `decimal`, "." or ",", settles the decimal mark of a table that could be read either way.
    A file that cannot be read exactly raises `InputError` with the line and the cause.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {decimal!r}')
    try:
        return _read(Path(path).expanduser(), decimal)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path, decimal: str | None) -> Any:
    status = path.stat()
    size = status.st_size
    if not stat.S_ISREG(status.st_mode):
        raise InputError("this is a folder or a device, not a file")
    if size > MAX_BYTES:
        raise InputError(f"the file has {size:,} bytes; the limit is {MAX_BYTES:,}")
    with path.open("rb", buffering=0) as file:
        head = file.read(_HEAD_BYTES)

    if _is_mat(head):
        return variables.tidied(variables.read_mat(path), str(path))
    zipped = head.startswith(b"\x1f\x8b")
    if zipped:
        head = _unzipped(path, _HEAD_BYTES)
    if _is_from_octave(head):
        if head.startswith(b"Octave-1-"):
            _refuse_float_binary(_unzipped(path, MAX_BYTES) if zipped else path.read_bytes())
        return variables.tidied(_read_with_octave(path), str(path))
    # Three bytes show a BOM, and are too few for a stray NUL to pass as UTF-16. An 8-bit
    # encoding is read as UTF-8: its digits are the same, and headings are skipped.
    text = path.read_text(json.detect_encoding(head[:3]), errors="replace")
    if "\0" in text:
        raise InputError(
            "this is not a text table, a MAT file or an Octave file. "
            "Unpack an archive, and save a spreadsheet as CSV in UTF-8"
        )
    return read_table(text, decimal)


def _is_mat(head: bytes) -> bool:
    version_4 = b"\0\0" in (head[:2], head[2:4])  # no signature: it opens with a small int32
    return version_4 or head[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM")


def _is_from_octave(head: bytes) -> bool:
    binary = head.startswith((b"Octave-1-L", b"Octave-1-B", b"\x89HDF"))
    return binary or bool(_OCTAVE_TEXT.search(b"\n" + head))


def _unzipped(path: Path, count: int) -> bytes:
    try:
        with gzip.open(path) as file:
            return file.read(count)
    except (EOFError, zlib.error) as error:
        raise InputError(f"the compressed file is damaged ({error})") from None


def _refuse_float_binary(content: bytes) -> None:
    if _FLOAT_BINARY.search(content):
        raise InputError("Octave 10 misreads files saved with -float-binary; save it with -binary")


@functools.cache
def _octave() -> Any:
    from pyport.parity.sides.octave.session import Octave

    return Octave()


def _read_with_octave(path: Path) -> dict[str, Any]:
    try:
        return _octave().feval("load", str(path.resolve()))
    except OctaveError as error:
        raise InputError(f"Octave could not read this file ({error})") from None
