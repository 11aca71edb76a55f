"""The one way from plain data to HTML."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **data: Any) -> str:
    """Fill in a template, named by its path in the package. Every value is escaped."""
    page = _environment().get_template(template).render(data)
    return page.encode("utf-8", "replace").decode()  # lone surrogates cannot be saved


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("skfairsum", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda x: f"{x:.3f}" if x == x else "undefined"
    environment.filters["percent"] = lambda x: f"{x:.0%}" if x == x else "undefined"
    return environment
