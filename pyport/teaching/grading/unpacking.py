"""Copies one student's work into a folder of its own, opening the archives in it."""

import contextlib
import hashlib
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pyport.errors import InputError
from pyport.parity.sides import folders
from pyport.teaching.grading import entries
from pyport.teaching.grading.entries import ARCHIVE, UNREADABLE, Entry
from pyport.teaching.grading.layouts import CODE, DOCUMENTS, Student

MAX_BYTES, MAX_FILES, MAX_DEPTH = 2 * 10**8, 5000, 4
_NEVER_READ = (*DOCUMENTS, ".mp4", ".mov", ".avi", ".mkv")
_COPY_NUMBER = re.compile(r"(-\d{1,2}| ?\(\d+\))(?=\.\w+$)")  # from Canvas, or from a browser
_DEFINED = re.compile(r"\bdef\s+(\w+)\s*\(")


@dataclass(frozen=True)
class Submission:
    folder: Path  # nothing lies beside it, so its imports cannot find another student's files
    digest: str  # equal for the same files under the same names
    notes: list[str]
    has_code: bool
    refused: bool  # something that may hold code could not be unpacked


@dataclass
class _Unpacking:
    root: Path
    closing: contextlib.ExitStack
    notes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of all that was handed in
    size: int = 0
    refused: bool = False

    def add_all(self, found: Sequence[Entry], inside: tuple[str, ...] = (), depth: int = 0) -> None:
        """Code first, so that bulky data cannot crowd it out."""
        for entry in sorted(found, key=lambda each: not _is_code(each.name)):
            name = "/".join([*inside, entry.name])
            if len(self.names) == MAX_FILES:
                self.notes.append(f"Only the first {MAX_FILES:,} files were read.")
                return
            try:
                if entry.open:
                    self.names.append(name)
                    self._add(entry, inside, depth)
            except (InputError, *UNREADABLE) as error:
                why = error if isinstance(error, InputError) else f"cannot be read ({_why(error)})"
                self.notes.append(f"{name} {why}, and was left out.")
                self.refused |= not entry.escapes and bool(_is_code(name) or ARCHIVE.search(name))

    def _add(self, entry: Entry, inside: tuple[str, ...], depth: int) -> None:
        *above, name = (*inside, *entry.parts)
        if entry.escapes:
            raise InputError("would land outside its folder")
        if name.lower().endswith(_NEVER_READ):
            return
        if not ARCHIVE.search(name):
            stem, dot, suffix = name.rpartition(".")
            name = stem + dot + suffix.lower() if _is_code(name) else name
            self._write(entry, self.root.joinpath(*above, name))
            return
        if depth == MAX_DEPTH:
            raise InputError(f"is inside {MAX_DEPTH} other archives")
        packed = Path(self.closing.enter_context(tempfile.TemporaryDirectory()), name)
        self._write(entry, packed)
        inner = entries.in_archive(packed, MAX_BYTES, self.closing)
        # Beside the other files, as unzipping would put them, unless that would replace one.
        clash = any(self.root.joinpath(*above, x.parts[0]).exists() for x in inner if not x.escapes)
        self.add_all(inner, (*above, *[f"{ARCHIVE.sub('', name)}-unpacked"] * clash), depth + 1)

    def _write(self, entry: Entry, path: Path) -> None:
        if self.size + entry.size > MAX_BYTES:
            raise InputError(f"is past the limit of {entries.in_words(MAX_BYTES)} for a student")
        self.size += entry.size
        source = entry.open and entry.open()
        assert source
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        except UNREADABLE:
            path.unlink(missing_ok=True)
            raise


def unpack(student: Student, scratch: Path) -> Submission:
    root = Path(tempfile.mkdtemp(dir=scratch), "work")
    root.mkdir()
    with contextlib.ExitStack() as closing:
        unpacking = _Unpacking(root, closing)
        unpacking.add_all(student.entries)
    notes = unpacking.notes + _named_plainly(root, [each.name for each in student.entries])
    files = sorted(each for each in root.rglob("*") if each.is_file())
    has_code = any(_is_code(each.name) for each in files)
    if not (has_code or unpacking.refused):
        listed = ", ".join(unpacking.names[:5]) + ", ..." * (len(unpacking.names) > 5)
        notes.append(f"There is no code, only {listed}." if listed else "There are no files.")
    digest = hashlib.sha256()
    for file in files:
        digest.update(f"{file.relative_to(root)} {file.stat().st_size} ".encode())
        digest.update(file.read_bytes())
    return Submission(root, digest.hexdigest(), notes, has_code, unpacking.refused)


def _named_plainly(root: Path, uploads: Sequence[str]) -> list[str]:
    """Gives files the names by which the code knows them. `uploads` are oldest first."""
    notes = []
    for name in dict.fromkeys(uploads):
        file, plain = root / name, root / _COPY_NUMBER.sub("", name)
        if file == plain or not file.is_file():
            continue
        if not plain.exists() and (_is_code(name) or not _is_named_in_code(file, root)):
            file.rename(plain)
        elif plain.is_file() and _is_new_version(file, plain):
            notes.append(f"{name} replaces an earlier {plain.name}.")
            file.replace(plain)
    for file in [*root.rglob("*")]:
        # A check never opens a file with such a name, taking it for a course's upload script.
        if file.suffix in (".py", ".ipynb") and folders.GRADING.search(file.name):
            own = file.with_stem(f"my_{file.stem}")
            if not own.exists() and "coursera" not in _rough_text(file).lower():
                notes.append(f"{file.name} is called {own.name} here.")
                file.rename(own)
    return notes


def _is_named_in_code(file: Path, root: Path) -> bool:
    code = (each for each in root.rglob("*") if _is_code(each.name) and each.is_file())
    return any(file.name in _rough_text(each) for each in code)


def _is_new_version(file: Path, other: Path) -> bool:
    """hw-1.py and hw-2.py may as well be two parts of the work."""
    if file.suffix not in (".py", ".ipynb"):
        return file.suffix == ".m"
    new, old = ({*_DEFINED.findall(_rough_text(each))} for each in (file, other))
    return old <= new


def _rough_text(file: Path) -> str:
    """Enough to search, whatever it says of its encoding."""
    return file.read_bytes().decode(errors="replace")


def _is_code(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in CODE


def _why(error: BaseException) -> str:
    """Without the path of a scratch folder."""
    if "encrypted" in str(error):
        return "it needs a password"
    return getattr(error, "strerror", None) or str(error)
