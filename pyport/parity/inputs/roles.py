"""Guesses what an argument is, from its name, its help, its type hint and how the code uses it."""

import enum
import itertools
import re

from pyport.parity.inputs.expressions import python_tokens
from pyport.parity.sides.octave.tokens import by_line, tokens
from pyport.parity.sides.python.messages import Parameter


class Role(enum.Enum):
    """Each with the words that announce it. The earliest in an argument's description counts."""

    NETWORK = (
        r"(connecti\w+|adjacency|distance|similarity|length|weight\w*|\w*directed|binary)"
        r"\W+(\w+\W+)?matri|graph\b|network\b"
    )
    ROTATION = r"rotation matrix|direction cosine matrix"
    MOTION = r"(homogeneous|rigid.body) transform"
    BITS = r"zeros and ones|ones and zeros|(binary|logical|boolean) (vector|sequence|series)"
    COVARIANCE = r"covariance|positive.definite"
    SQUARE = r"square|\b(\w) ?(x|by|-by-) ?\2\b"
    PAGES = r"\b(3|three)[- ]?d(imension\w*)?\W+(matri|array)"
    MATRIX = r"matri(x|ces)|image|table|\b2-?d\b"
    LABELS = r"affiliation|communit|label|membership|partition|indicates which|group\w* (ind|vec)"
    VECTOR = r"vector|sample(s| of)|series|signal|array|data\b|values|list\b|angles|points|readings"
    SWITCH = r"set to (1|true) (if|to|for)|\b(true|1) (if|for) .*\b(false|0)\b"
    COUNT = (
        r"number of|count\b|order\b|size\b|steps|iterations|(?<!sea )level\b|integer|\bint\b"
        r"|^\d+ ?[,=:] "  # a list of what each value of a switch means
    )
    INDEX = r"\bindex\b|^\W*(\w+ )?(node|vertex)\b"
    SHARE = r"proportion|probability|fraction|damping|threshold|significance"
    REAL = (
        r"scalar|parameter|factor|\bfloat\b|\bangle\b|\bdirection\b|\brate\b"
        r"|[(\[](k?m|s|kg|rad|deg\w*|hz)([/^]\S+)?[)\]]"  # a unit
    )


SCALARS = (Role.SWITCH, Role.COUNT, Role.INDEX, Role.SHARE, Role.REAL)
ARRAYS = tuple(role for role in Role if role not in SCALARS)
_NARROWER = {
    Role.SQUARE: (Role.NETWORK, Role.ROTATION, Role.MOTION),
    Role.MATRIX: (Role.NETWORK, Role.ROTATION, Role.MOTION),
    Role.VECTOR: (Role.NETWORK, Role.BITS),
}
TAKE_VECTORS = (
    "length|numel|size|sum|prod|cumsum|cumprod|mean|median|mode|std|var|diff|sort|unique|norm|dot|"
    "trapz|conv|fft"
)
_BY_NAME = {
    Role.COUNT: r"[nkm]|n(um)?[A-Z_]\w*|\w*(count|iters?|steps|order)",
    Role.LABELS: r"(?i)labels?|groups?",
    Role.SHARE: r"p|q|prob\w*",
    Role.MATRIX: r"[A-Z]",
}
_PATH_NAME = re.compile(
    r"(?i)(\w*_)?(file|fname|filename|\w*path|folder|directory|url)(_\w*)?|\w+_?dir"
)
_PATH_WORDS = re.compile(r"file ?name|name of (the|a) file|folder|directory|path (to|of)")


def help_text(source: str) -> str:
    """The comment lines before the first statement of the function's body."""
    body = sorted(by_line(source))[1:2]
    lines = source.split("\n")[: body[0] - 1 if body else None]
    return "\n".join(re.sub(r"^\s*[%#]+", "", line) for line in lines if re.match(r"\s*[%#]", line))


def description(name: str, text: str) -> str:
    """What a list of inputs says after this name, with the lines that are indented under it."""
    margin = r"^(?P<margin>\W*(?:(?:inputs?|param\w*|arg\w*)\W+)?)(?:\w+, ?){0,3}?"
    # After "x = " come either words, or the rest of a sample call.
    gap = r"(?P<gap>[ \t]*=[ \t]*(?=[a-z]+([ \t]+[a-z[(]|,|$))|(?!\s*[=(])[ \t,:-]*)"
    start = rf"{margin}{re.escape(name)}\b{gap}"
    lines = re.finditer(start + r"(?=(?P<rest>.*(?:\n.*){0,3}))", text, re.MULTILINE | re.I)
    # An entry sets its name apart. After one space, "A" may only be the start of a sentence.
    found = min(lines, key=lambda line: line["gap"] == " ", default=None)
    if not found:
        return ""
    first, *others = found["rest"].split("\n")
    # A name on a line of its own needs little indent under it.
    column = len(found["margin"].split("\n")[-1].expandtabs()) + (len(name) if first else 0)
    lines_under = (line.expandtabs() for line in others)
    under = itertools.takewhile(lambda line: len(line) - len(line.lstrip()) > column, lines_under)
    return " ".join([first, *under]).lower().strip()


def mention(name: str, text: str) -> str:
    """For help that is all prose, as in "the rotation matrix R (3x3)"."""
    noun = rf"({Role.ROTATION.value}|{Role.MOTION.value}\w*( matrix)?)\s+{re.escape(name)}\b"
    sized = rf"\b{re.escape(name)}\s+\(\w ?x ?\w\)"
    found = re.search(noun, text) or re.search(sized, text)
    return found[0].lower() if found else ""


def names_in_help(function: str, place: int, text: str) -> list[str]:
    """The help may show a call that names the arguments otherwise than the header does."""
    calls = re.findall(rf"\b{re.escape(function)} ?\(([\w, ]+)\)", text, re.IGNORECASE)
    longest_first = sorted(calls, key=lambda call: -call.count(","))
    return [name for call in longest_first for name in call.replace(" ", "").split(",")[place:][:1]]


def stated_range(described: str) -> str:
    """As a contract writes it, from words such as "between 0 and 1" or "in the range [1, 50]"."""
    number = r"(-?\d+(?:\.\d+)?)(?![\d.]*(?:\s*[*/]?\s*pi|e-?\d))"
    found = (
        re.search(rf"between {number} and {number}", described)
        or re.search(
            rf"(?:range|interval)\W+(?:of |from )?{number} ?(?:,|to|\.\.) ?{number}", described
        )
        or re.search(rf"{number} ?<=? ?\w+ ?<=? ?{number}", described)
    )
    return f"{found[1]}..{found[2]}" if found and float(found[1]) < float(found[2]) else ""


def is_increasing(described: str) -> bool:
    return bool(
        re.search(
            r"(?<!not )(?<!be )\b(increasing|ascending)|must be (increasing|ascending)", described
        )
    )


def may_be_axis(name: str, described: str, source: str) -> bool:
    """Whether a vector may be the places or times at which others were measured."""
    name = re.escape(name)
    used = rf"\b(interp1|trapz|cumtrapz|spline|pchip) \( {name} ,|\b{name} \( end \) - {name} \( 1"
    said = r"\b(distances|times|time (vector|points)|grid|absciss\w+|knots|edges|breaks)\b"
    return bool(re.search(said, described) or re.search(used, body(source)))


def is_path(name: str, described: str) -> bool:
    return bool(_PATH_NAME.fullmatch(name) or _PATH_WORDS.search(described))


def may_be_complex(name: str, source: str) -> bool:
    return bool(re.search(rf"\b(conj|imag|angle) \( {re.escape(name)}\b", body(source)))


def body(source: str) -> str:
    """Its code after the header, with one space between tokens."""
    code = " ".join(token.text for token in tokens(source) if token.kind != "text")
    return code.lstrip().partition("\n")[2]


def told(described: str) -> list[Role]:
    """The roles that a description announces, the earliest first."""
    said = [
        (found.start(), i, role)
        for i, role in enumerate(Role)
        if (found := re.search(role.value, described))
    ]
    found_roles = [role for *_, role in sorted(said)]
    # "NxN weighted connection matrix" is a square matrix, but first of all a network.
    narrower = _NARROWER.get(found_roles[0], ()) if found_roles else ()
    return sorted(found_roles, key=lambda role: role not in narrower)


def roles(
    name: str, described: str, parameter: Parameter | None, source: str, port: str
) -> tuple[list[Role], bool]:
    """The likeliest first, and whether something speaks for the first.

    `parameter` takes this argument's place in the code of the `port`.
    """
    annotation = parameter.annotation if parameter else ""
    used = _by_use(name, source, "matri" in described)
    used += _by_use_in_python(parameter.name, port) if parameter else []
    said = told(described)
    if said[:1] == [Role.MATRIX] and Role.SQUARE in used:
        said.insert(0, Role.SQUARE)
    elif (
        Role.MATRIX in used
        and said[:1] == [Role.VECTOR]
        and not told(described.replace("array", ""))
    ):
        said.insert(0, Role.MATRIX)  # an array may have any shape, so the code decides
    hinted = {"int": [Role.COUNT], "float": [Role.REAL]}.get(annotation, [])
    named = [role for role, pattern in _BY_NAME.items() if re.fullmatch(pattern, name)]
    likely = [
        *hinted,
        *said,
        *(role for role in named if role is not Role.MATRIX or used[:1] != [Role.REAL]),
        *used,
    ]
    said_to_be_array = {*said[:1]} & {*ARRAYS} or re.search("array|Array|list", annotation)
    if {*used[:1]} & {*ARRAYS} or (said_to_be_array and not hinted):
        arrays = [role for role in likely if role in ARRAYS]
        arrays += [Role.VECTOR, Role.SQUARE, Role.MATRIX, Role.LABELS]
        # Code may take the length of an argument only to insist that it is one number.
        return list(dict.fromkeys([*arrays, *([] if said_to_be_array else [Role.REAL])])), True
    if not likely and re.search(r"\bmath\.", port):
        likely = [Role.REAL]
    rest = [Role.REAL, Role.VECTOR, Role.SQUARE, Role.COUNT]
    return list(dict.fromkeys([*likely, *rest])), bool(likely)


def _by_use_in_python(name: str, port: str) -> list[Role]:
    """Only what a plain number would refuse. Code that converts its argument may take either."""
    code = " ".join(token.text for token in python_tokens(port) if token.kind != "text")
    name = rf"(?<!\. )\b{re.escape(name)}"
    if re.search(rf"{name} = [^\n]*(array|atleast)", code):
        return []
    signs = {
        Role.SQUARE: rf"\b(inv|solve|det|eigh?|cholesky|trace) \( {name} [,)]",
        Role.MATRIX: rf"{name} \[ [^][\n]* , |{name} \. (T\b|shape \[ 1)",
        Role.VECTOR: (
            rf"{name} (\[|@|\. (shape|size|ndim|sum|mean|dot|copy)\b)|\blen \( {name} \)|@ {name}\b"
        ),
    }
    return [role for role, sign in signs.items() if re.search(sign, code)]


def _by_use(name: str, source: str, is_table: bool) -> list[Role]:
    code, name = body(source), re.escape(name)
    signs = {
        Role.PAGES: rf"\b{name} \( [^(),\n]* , [^(),\n]* , |\bsize \( {name} , 3",
        Role.SQUARE: rf"\b(inv|det|eig|trace|chol|expm) \( {name} \)",
        Role.MATRIX: (
            rf"\b{name} \( [^()\n]* , |\b(size|sum|mean) \( {name} , [12]|\b(rows|columns) \( "
            rf"{name} \)|\] = size \( {name} \)"
        ),
        Role.VECTOR: rf"\b{name} \( |\b({TAKE_VECTORS}) \( {name} [),]",
        Role.COUNT: rf"\b1 : {name}\b|\b(zeros|ones|eye) \( ([^()]* , )?{name} [,)]",
        Role.REAL: rf"\b(if|elseif|while) (\( )?{name} ([<>]|==)|\b{name} \^ | / {name}\b",
    }
    found = [role for role, sign in signs.items() if re.search(sign, code)]
    if Role.REAL in found and re.search(rf"\b{name} \.[*/^]|\.[*/^] {name}\b", code):
        found.remove(Role.REAL)  # it is written for arrays too
    if is_table and re.search(rf"= length \( {name} \)", code):  # one size serves for both
        found.insert(0, Role.SQUARE)
    return found
