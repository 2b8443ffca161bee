"""Failures that are Octave's and not the code's: a package, or something only MATLAB has."""

import itertools
import re
import shlex
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.parity.sides.octave import locate, tokens
from pyport.parity.sides.octave.session import Octave

# Octave gives most of these errors no identifier.
_UNDEFINED = re.compile(
    r"'(\w+)' undefined|feval: function '(\w+)' not found|.*unable to find function for @(\w+)"
)
UNREADABLE = re.compile(r"(parse|syntax) error")
_NO_PACKAGE = re.compile(r"package ([\w.-]+) is not installed")
_NARGIN_OF_BUILT_IN = re.compile(r"narg(in|out): number of \w+ arguments unavailable for built-in")
_MATLABS_VERSION = re.compile(r'verLessThan: package "matlab"', re.IGNORECASE)
_BELONGS = re.compile(r"belongs\s+to\s+the\s+(\S+)\s+package")
_INSTALLERS = {"apt-get": "sudo apt install", "dnf": "sudo dnf install"}


@dataclass(frozen=True)
class Lack:
    """What an error shows to be lacking. Both are empty if the code itself is at fault."""

    package: str = ""  # installed, so loading it is the cure
    why: str = ""  # there is no cure that pyport can apply


def may_be_behind(error: str) -> bool:
    """A quick test that spares most errors the work of `behind`."""
    patterns = (_UNDEFINED, UNREADABLE, _NO_PACKAGE, _NARGIN_OF_BUILT_IN, _MATLABS_VERSION)
    return any(pattern.match(error) for pattern in patterns)


def behind(error: str, sources: Sequence[str], listed: Collection[str], octave: Octave) -> Lack:
    """What `error`, raised by the code in `sources`, lacks. The user has `listed` packages."""
    if _MATLABS_VERSION.match(error):
        return Lack(why="asks verLessThan for MATLAB's version, which Octave cannot give")
    if absent := _NO_PACKAGE.match(error):
        return Lack(why=f"needs {_absent_package(absent[1])}")
    if _NARGIN_OF_BUILT_IN.match(error):
        return Lack(why="counts the arguments of a built-in function, which only MATLAB can do")
    if UNREADABLE.match(error) and any(map(declarations, sources)):
        return Lack(why=f"has an arguments block that this Octave cannot read: {error}")
    name = "".join(match.groups("")) if (match := _UNDEFINED.match(error)) else ""
    if any(name in defaults(source) for source in sources):
        return Lack(why=ignored_default(name))
    if not name or not any(_calls(source, name) for source in sources):
        return Lack()
    package, hint, installed = octave.feval("pyport_provider", name, nargout=3)
    if package:
        return Lack(package=package)
    belongs = _BELONGS.search(hint)
    if belongs and belongs[1] not in installed:
        return Lack(why=f"calls {name}, from {_absent_package(belongs[1])}")
    if hint:
        return Lack(why=f"calls {name}, which MATLAB has and Octave {octave.version()} lacks")
    for package in listed:
        if package not in installed:
            return Lack(why=f"calls {name}, perhaps from {_absent_package(package)}")
    return Lack()


def declarations(source: str) -> list[list[tokens.Token]]:
    """The lines inside the first `arguments` blocks of a file."""
    if "arguments" not in source:
        return []
    lines = iter(tokens.by_line(source).values())
    found: list[list[tokens.Token]] = []
    for line in lines:
        words = [token.text for token in line if token.text != ";"]
        if words in (["arguments"], ["arguments", "(", "Input", ")"]):
            found += itertools.takewhile(lambda each: not each[0].text.startswith("end"), lines)
        elif found and words[:1] == ["function"]:
            break
    return found


def defaults(source: str) -> dict[str, bool]:
    """Arguments that a block fills in, and whether each is a struct of name/value pairs."""
    return {
        line[0].text: pairs
        for line in declarations(source)
        if (pairs := len(line) > 1 and line[1].text == ".")
        or any(token[:2] == ("symbol", "=") for token in line)
    }


def ignored_default(argument: str) -> str:
    return f"gets {argument} from an arguments block, which MATLAB applies and Octave ignores"


def _calls(source: str, name: str) -> bool:
    """An argument that was left out is undefined too, and may be named like a function."""
    if name not in source or name in tokens.variables(source):
        return False
    return name in tokens.names_run(source) | tokens.texts(source)


def _absent_package(name: str) -> str:
    return f"Octave's {name} package, which is not installed. {_how_to_get(name)}"


def _how_to_get(name: str) -> str:
    program = locate.find()
    executable = Path(program.command[0])
    installer = next((line for tool, line in _INSTALLERS.items() if shutil.which(tool)), None)
    if installer and executable.resolve().parent == Path("/usr/bin"):
        return f"To get it, run: {installer} octave-{name}"
    if (
        installer and program.env
    ):  # conda-forge has no packages for its Octave, which has no compiler
        return (
            f"This Octave has none ready to install, so run `{installer} octave octave-{name}` "
            "and set OCTAVE_EXECUTABLE=/usr/bin/octave-cli"
        )
    # A conda build would otherwise ask for the compilers that it was built with.
    env = program.env and program.env | {"CC": "cc", "CXX": "c++"}
    words = [f"{variable}={shlex.quote(value)}" for variable, value in env.items()]
    words += [shlex.quote(str(executable)), f'--eval "pkg install -forge {name}"']
    return f"To get it, run: {' '.join(words)}"
