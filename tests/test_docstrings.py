import inspect
from dataclasses import is_dataclass
from importlib import import_module

import pytest
from numpydoc.docscrape import NumpyDocString

MODULES = ["", ".encoders", ".metrics", ".evaluation", ".datasets"]


def public_callables():
    for module in map(import_module, (f"skfairsum{name}" for name in MODULES)):
        for name in module.__all__:
            item = getattr(module, name)
            if inspect.isfunction(item) or hasattr(item, "fit") or is_dataclass(item):
                yield item
            for method_name, method in inspect.getmembers(item, inspect.isroutine):
                is_ours = (getattr(method, "__module__", None) or "").startswith("skfairsum")
                if is_ours and not method_name.startswith("_"):
                    yield method


@pytest.mark.parametrize("item", list(public_callables()), ids=lambda item: item.__qualname__)
def test_parameters_are_documented_in_order(item):
    documented = NumpyDocString(inspect.getdoc(item))["Parameters"]
    actual = [name for name in inspect.signature(item).parameters if name != "self"]
    assert [parameter.name.lstrip("*") for parameter in documented] == actual
