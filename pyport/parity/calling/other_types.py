"""Signs that a port takes text, a dict or an object where Octave takes numbers."""

import re

from pyport.parity.calling.convention import Convention
from pyport.parity.model.case import Case
from pyport.parity.model.values import is_numeric
from pyport.parity.sides.python.messages import Description, Parameter

_NOT_NUMBERS = re.compile(r"str|dict|Mapping|date(time)?|timedelta|Path|DataFrame|Callable")
_ONLY_JOINS = {"Optional", "Union", "None", "typing", "pd", "pandas", "pathlib"}


def other_type(convention: Convention, case: Case) -> str:
    """In words, the first parameter that is given numbers and shows that it wants none."""
    described, places = convention.function.description, convention.places(case)
    names, given = [*case.form.arguments], convention.arguments(case)
    for parameter in described.parameters or ():
        place = places.get(parameter.name)
        if not isinstance(place, int) or isinstance(given.get(parameter.name), dict):
            continue
        if not is_numeric(value := case.args[place]):
            continue
        if isinstance(parameter.value, bool) and value.size > 1:
            return f"its {parameter.name} is a switch, where Octave's {names[place]} is an array"
        if wanted := _wanted(parameter, described):
            return f"its {parameter.name} is {wanted}, where Octave's {names[place]} is numeric"
    return ""


def _wanted(parameter: Parameter, described: Description) -> str:
    hinted = {*re.findall(r"\w+", parameter.annotation)} - _ONLY_JOINS
    if hinted and all(map(_NOT_NUMBERS.fullmatch, hinted)):
        return f"of type {parameter.annotation}"
    name, code = rf"(?<![\w.]){re.escape(parameter.name)}", "\n".join(described.code)
    if re.search(rf"{name}\[['\"]", code):
        return "a dict"
    said = re.search(rf"{name} ?[:(] ?str(ing)?\b", described.doc)
    asked = re.search(rf"{name} (==|!=|in|not in) [(\[]?['\"]", code)
    return "text" if said or asked or isinstance(parameter.value, str) else ""
