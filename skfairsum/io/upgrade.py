"""Open what earlier releases stored: their pickles, and their model files.

`import skfairsum` imports this module, so the rest of the package is imported only on use.
"""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False  # importing typing would slow `skfairsum --help`
if TYPE_CHECKING:
    from typing import Any

    import numpy as np

    Arrays = dict[str, np.ndarray]

# A pickle names each class by its module. For each module that is gone: its classes, and where
# each is now. All paths are within the package.
_MOVED = {
    "evaluation._extremes": {name: f"evaluation._bootstrap.{name}" for name in ("Gap", "Largest")},
    "evaluation._figures": {"Measurement": "evaluation._measurement.Measurement"},
    "evaluation._path": {n: f"evaluation.{n}" for n in ("AlphaPath", "alpha_path")},
    "evaluation._result": {
        "AuditReport": "evaluation.report.AuditReport",
        "Finding": "evaluation._verdict.Finding",
    },
    "evaluation._statistics": {"Measurement": "evaluation._measurement.Measurement"},
    "review.ledger": {"Ledger": "io.upgrade.Attributes"},
    "selection.balanced": {"BalancedRule": "rules.balanced.BalancedRule"},
    "selection.balanced.settings": dict.fromkeys(
        ["BalancedSettings", "Settings"], "rules.balanced.settings.BalancedSettings"
    ),
    "selection.criteria": {"NamedPattern": "criteria.matching.NamedPattern"},
    "selection.faithful": {"FaithfulRule": "rules.faithful.FaithfulRule"},
    "selection.faithful.settings": dict.fromkeys(
        ["FaithfulSettings", "Settings"], "rules.faithful.settings.FaithfulSettings"
    ),
    "selection.paper": {"PaperRule": "rules.paper.PaperRule"},
    "selection.topics": {
        "Topic": "criteria.topics.Topic",
        **dict.fromkeys(["TopicSettings", "Settings"], "criteria.topics.TopicSettings"),
    },
    "text.sources": {
        "Cell": "text.source.Cell",
        "Source": "text.source.Source",
        "SourcedText": "io.upgrade.SourcedText",
    },
}


class Attributes:
    """Takes the attributes of a pickled object whose class is gone."""


class SourcedText(str):
    """A text in a frame that version 0.3 pickled: the string itself holds its source."""

    source: Any


class _MovedModules:
    """Imports the modules in `_MOVED`, and their packages, when a pickle asks for them."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_moved = any(f"skfairsum.{module}.".startswith(f"{name}.") for module in _MOVED)
        return ModuleSpec(name, self, is_package=True) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for name, path in _MOVED.get(module.__name__.removeprefix("skfairsum."), {}).items():
            home, _, new_name = path.rpartition(".")
            setattr(module, name, getattr(import_module(f"skfairsum.{home}"), new_name))


def find_moved_modules() -> None:
    """Let `pickle.load` find the classes that have moved. No other import is affected."""
    sys.meta_path.append(_MovedModules())


class Upgraded:
    """A base for classes whose pickles from earlier releases hold other attributes."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        for kind in type(self).__mro__:
            if upgrade := _PICKLES.get(kind.__name__):
                state = upgrade(state, kind)
        # scikit-learn's own method checks the version that wrote the pickle.
        getattr(super(), "__setstate__", vars(self).update)(state)


def _transformer(state: dict[str, Any], kind: type) -> dict[str, Any]:
    from skfairsum.rules.paper import PaperRule

    state = vars(kind()) | _EARLIER_DEFAULTS | state
    if (hidden := state.pop("_scrubber", None)) is not None:
        state["scrubber"] = hidden
    if "_rule" in state:
        state = {f"_{name}": value for name, value in _EARLIER_FIT.items()} | state
        state["_rule"] = state["_rule"] or PaperRule()
    return state


def _explanation(state: dict[str, Any], kind: type) -> dict[str, Any]:
    from dataclasses import replace

    fields = {name.lstrip("_"): value for name, value in state.items() if name != "_rule"}
    fields.setdefault("sources", [getattr(text, "source", None) for text in fields["texts"]])
    ledger = fields.pop("ledger", None)  # in which version 0.2 held all but the table
    result = kind(**fields | {"texts": list(map(str, fields["texts"]))})
    if ledger is not None:
        chosen = {"model_kept": ledger.chosen["kept"], "model_reason": ledger.chosen["reason"]}
        result = replace(
            result,
            table=result.table.assign(**chosen, giveaway=ledger.giveaway),
            wording=ledger.wording,
            tone=ledger.tone,
            method=replace(result.method, splitter=ledger.splitter, marker=ledger.marker),
        )
    return vars(result)


def _audit_report(state: dict[str, Any], kind: type) -> dict[str, Any]:
    """What an earlier release did not measure is None, and the report claims nothing of it."""
    Comparison = import_module("skfairsum.evaluation._verdict").Comparison
    settings, provenance = state["_measurements"], state["_provenance"]
    for name, finding in state["_findings"].items():
        own, verdict = vars(finding), vars(finding.verdict)
        if "comparison" not in own:
            controls = (settings.get(finding.controls[key]) for key in ("random", "scrubbed"))
            own["comparison"] = Comparison(*map(settings.get, ("Empty", "Full", name)), *controls)
            poor = own.get("poorly_represented")
            nobody = settings[name].least_faithful[:0].drop(columns="group")
            own["poorly_represented"] = nobody if poor is None else poor.set_index("subject")
            verdict["is_frozen"] = any("audited as it is" in line for line in verdict["details"])
            verdict.setdefault("is_redactor", False)
        verdict |= {fact: verdict.get(fact) for fact in _LATER_FACTS}
    provenance.setdefault("limits", {"tone_error": None, "texts_for_phrases": 100})
    for key in ("subjects", "tested_subjects", "texts_without_group"):
        provenance["data"].setdefault(key, None)
    return state


def _parameters(state: dict[str, Any], kind: type) -> dict[str, Any]:
    """The defaults of the parameters that came later."""
    return vars(kind()) | state


# For each class name: from any release's pickled attributes to today's.
_PICKLES = {
    "AuditReport": _audit_report,
    "Explanation": _explanation,
    "FairSumTransformer": _transformer,
    "TextScrubber": _parameters,
}
# What the verdicts of earlier releases may lack.
_LATER_FACTS = (
    *("decision_leakage", "no_better_than_random", "clearly_leaks", "most_exposed_group"),
    *("poorly_represented", "tone_is_measured", "replaces_pronouns", "criteria"),
)
# What a FairSumTransformer did before it had these parameters.
_EARLIER_DEFAULTS = {"scrubber": None, "length": 0.5, "min_sentences": 0, "drop_giveaways": False}
_EARLIER_FIT = {"pronouns_tell": False, "strength": 1.0, "top_up_by": "score"}


def model_file(document: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """A model file of any earlier version, as the present version would hold it."""
    from dataclasses import asdict

    from skfairsum.rules.balanced.settings import BalancedSettings

    if document["version"] == 1:
        is_balanced = document["has_balanced_rule"]
        document = document | {
            "parameters": document["parameters"] | {"scrubber": document["scrubber"]},
            "encoder": document["encoder"] | {"revision": None},
            "rule": "balanced" if is_balanced else "paper",
            "rule_settings": asdict(BalancedSettings()) if is_balanced else {},
        }
        arrays = {name.replace("balanced/", "rule/"): array for name, array in arrays.items()}
    if document["version"] < 4:
        parameters = _EARLIER_DEFAULTS | document["parameters"]
        document = document | _EARLIER_FIT | {"parameters": parameters}
    return document, arrays
