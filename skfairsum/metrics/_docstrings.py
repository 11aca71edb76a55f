"""Describe a parameter once, for all the public functions that take it."""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable)

_PARAMETERS, _RETURNS = "\n\nParameters\n----------\n", "\n\nReturns\n-------\n"


def documented_like(source: Callable) -> Callable[[Function], Function]:
    """Take the parameters that a docstring leaves out, and a missing Returns, from `source`."""
    _, shared, shared_ending = _sections(source)

    def complete(function: Function) -> Function:
        summary, own, ending = _sections(function)
        entries = [(shared | own).get(name) for name in inspect.signature(function).parameters]
        parameters = "\n".join(filter(None, entries))
        function.__doc__ = summary + _PARAMETERS + parameters + _RETURNS + (ending or shared_ending)
        return function

    return complete


def _sections(function: Callable) -> tuple[str, dict[str, str], str]:
    opening, _, ending = (inspect.getdoc(function) or "").partition(_RETURNS)
    summary, _, parameters = opening.partition(_PARAMETERS)
    entries = re.split(r"\n(?=\S)", parameters)
    return summary, {entry.partition(" :")[0].lstrip("*"): entry for entry in entries}, ending
