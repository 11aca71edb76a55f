"""Describe a parameter once, for all the public functions and classes that take it."""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable)

_PARAMETERS = "\n\nParameters\n----------\n"
_LATER_SECTIONS = re.compile(r"\n\n(?!Parameters)\w+\n-+\n.*|\Z", re.DOTALL)


def documented_like(source: Callable) -> Callable[[Function], Function]:
    """Take the parameters that a docstring leaves out from `source`, and a missing ending."""
    _, shared, shared_ending = _sections(source)

    def complete(function: Function) -> Function:
        summary, own, ending = _sections(function)
        entries = [(shared | own).get(name) for name in inspect.signature(function).parameters]
        parameters = "\n".join(filter(None, entries))
        function.__doc__ = summary + _PARAMETERS + parameters + (ending or shared_ending)
        return function

    return complete


def _sections(function: Callable) -> tuple[str, dict[str, str], str]:
    whole = inspect.getdoc(function) or ""
    ending = _LATER_SECTIONS.findall(whole)[0]
    summary, _, parameters = whole.removesuffix(ending).partition(_PARAMETERS)
    entries = re.split(r"\n(?=\S)", parameters)
    return summary, {entry.partition(" :")[0].lstrip("*"): entry for entry in entries}, ending
