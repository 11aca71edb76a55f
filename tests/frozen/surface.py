"""The public signatures and the command's flags, as plain data."""

import argparse
import inspect
from importlib import import_module

from skfairsum.cli.arguments import build_parser

_PACKAGES = ("", ".datasets", ".encoders", ".evaluation", ".metrics")


def signatures():
    """For each public function, class and method: "name kind default" of each parameter."""
    found = {}
    for package in (import_module(f"skfairsum{name}") for name in _PACKAGES):
        for name in package.__all__:
            item = getattr(package, name)
            members = inspect.getmembers(item, callable) if inspect.isclass(item) else []
            found[f"{package.__name__}.{name}"] = _parameters(item)
            for member, method in members:
                if member[0] != "_" and getattr(method, "__module__", "").startswith("skfairsum"):
                    found[f"{package.__name__}.{name}.{member}"] = _parameters(method)
    return found


def _parameters(function):
    return [
        f"{p.name} {p.kind.name} {'required' if p.default is p.empty else repr(p.default)}"
        for p in inspect.signature(function).parameters.values()
    ]


def flags():
    """For each command's flag: its default, its choices and whether it is required."""
    actions = build_parser()._actions
    commands = next(a for a in actions if isinstance(a, argparse._SubParsersAction)).choices
    return {
        f"{command} {name}": {
            "default": action.default,
            "choices": list(action.choices or []),
            "required": action.required,
        }
        for command, parser in commands.items()
        for action in parser._actions
        for name in action.option_strings or [action.dest]
    }
