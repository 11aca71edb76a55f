"""The short answers that open an audit's page, each with what to do next."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

_REDACT = "Use `skfairsum redact`, which needs no model and keeps all but what criteria drop."
_READ = "Read each summary beside its text on the review page (`--page`) before you hand it on."
_TELL = "Tell the readers that a summary can still hint at {attribute}."
_KEEP_MORE = "Keep more of each text (`--length`), or use `skfairsum redact`, and audit again."
_FIT = "To hide more, audit a model, which cuts sentences too (`--selection faithful`)."
_MORE_TEXTS = "Keep the full texts at hand for close decisions, and audit again with more."
_NOTHING_HIDDEN = "Do not tell anyone that these summaries hide {attribute}."
_MOST_LOST, _LITTLE_LOST = 0.5, 0.9  # of the full texts' gain over a constant guess


class Answer(NamedTuple):
    short: str
    mood: str  # "good", "mixed", "unsure" or "bad"
    step: str


def answers(document: Mapping[str, Any], name: str) -> dict[str, Answer]:
    """`document` is what the JSON holds, and `name` a summarizer's."""
    return {
        "leakage": _leakage(document["verdicts"][name], document["data"]["attribute"]),
        "cost": _cost(document, name),
        "fidelity": _fidelity(document, name),
    }


def _leakage(verdict: Mapping[str, Any], attribute: str | None) -> Answer:
    short, mood, step = _by_outcome(verdict)
    return Answer(short, mood, step.format(attribute=attribute or "the group"))


def _by_outcome(verdict: Mapping[str, Any]) -> Answer:
    outcome, is_redactor = verdict["outcome"], verdict["is_redactor"]
    instead = _FIT if is_redactor else _REDACT
    if outcome == "too_small":
        merged = "" if verdict["most_exposed_group"] is None else ", or merge small groups"
        step = f"Audit again with about {verdict['texts_needed']:,} texts{merged}. Until then, "
        step += "claim nothing of what is hidden." if is_redactor else "u" + _REDACT[1:]
        if verdict["clearly_leaks"]:
            return Answer(
                "Some clearly can, but there are too few texts to tell how much.", "bad", step
            )
        return Answer("There are too few texts to tell.", "unsure", step)
    if outcome == "no_leak":
        short = "Nothing was found even in the full texts, so cutting them buys nothing."
        return Answer(short, "unsure", "Keep the texts whole. " + ("" if is_redactor else _REDACT))
    if outcome == "increased":
        short = "More than from the full texts: it did harm."
        return Answer(
            short, "bad", "Do not hand these summaries on. " + ("" if is_redactor else _REDACT)
        )
    if outcome == "not_reduced":
        short = "Not clearly less than from the full texts: it did not work."
        return Answer(short, "bad", f"{_NOTHING_HIDDEN} {instead}")
    if verdict["no_better_than_random"]:
        short = "Less than from the full texts, but random cuts do about as well."
        return Answer(short, "mixed", f"{_REDACT} {_TELL}")
    if outcome == "reduced_to_chance":
        step = "Audit again when you have more texts: they can reveal more."
        return Answer("Too little for our guessers to tell from luck.", "good", step)
    is_sure = verdict["clearly_leaks"] or verdict["fitted_texts_leak_more"]
    left = "it is not hidden" if is_sure else "some may be left"
    short = f"Less than from the full texts, but {left}."
    return Answer(short, "mixed", f"{_TELL} {_FIT}" if is_redactor else _TELL)


def _cost(document: Mapping[str, Any], name: str) -> Answer:
    verdict = document["verdicts"][name]
    retained = verdict["utility_retained"]
    fewer = "Drop fewer sentences by your criteria, and audit again."
    keep_more = fewer if verdict["is_redactor"] else _KEEP_MORE
    if retained is not None and retained < _MOST_LOST:
        return Answer("Most of what explains the decisions is lost.", "bad", keep_more)
    if not _can_learn(document):
        return Answer("There are too few texts to be sure.", "unsure", _MORE_TEXTS)
    if retained is None:
        short = "That cannot be told: even the full texts do not clearly explain the decisions."
        return Answer(
            short, "unsure", "Check that the decision is the one that these texts are about."
        )
    if _least_retained(document, name) < _MOST_LOST:
        return Answer(
            "There are too few texts to be sure: much may be lost.", "unsure", _MORE_TEXTS
        )
    if retained < _LITTLE_LOST:
        step = f"If that is too much, {keep_more[0].lower()}{keep_more[1:]}"
        return Answer("Some of what explains the decisions is lost.", "mixed", step)
    step = "Keep the full texts for appeals: a summary can still lack a fact that matters."
    return Answer("Little: the summaries explain the decisions about as well.", "good", step)


def _can_learn(document: Mapping[str, Any]) -> bool:
    return bool(document["data"]["training_texts"] >= document["limits"]["texts_to_learn_from"])


def _least_retained(document: Mapping[str, Any], name: str) -> float:
    """The share of the gain that is retained at the worse end of the change's interval."""
    figures, change = document["figures"], document["changes"][name]
    key, end = ("mae", "high") if "mae" in change else ("macro_f1", "low")
    return float(1 + change[f"{key}_{end}"] / (figures["Full"][key] - figures["Empty"][key]))


def _fidelity(document: Mapping[str, Any], name: str) -> Answer:
    verdict = document["verdicts"][name]
    n_poor = verdict["poorly_represented"]
    if verdict["misrepresents"]:
        mend = (
            "Drop fewer sentences by your criteria"
            if verdict["is_redactor"]
            else ("Use `--selection faithful` with a greater `--length`, or `skfairsum redact`")
        )
        step = f"Do not judge people by these summaries. {mend}, and audit again."
        return Answer("No: the summaries misrepresent their texts.", "bad", step)
    if verdict["unequal_cut"] or verdict["gaps_that_grew"]:
        step = (
            "Compare the groups in the tables below, and read summaries of those that fare worst."
        )
        return Answer("Not alike: the groups are treated differently.", "bad", step)
    if n_poor:
        who = "1 subject is" if n_poor == 1 else f"{n_poor:,} subjects are"
        step = "Check and mend each summary on the review page (`--page`), the poorest first."
        return Answer(f"Not all: {who} poorly represented.", "mixed", step)
    if not _can_learn(document):
        return Answer("There are too few texts to be sure.", "unsure", _READ)
    is_counted = not math.isnan(document["figures"][name]["dangling"])
    if not is_counted or n_poor is None or not verdict["tone_is_measured"]:
        return Answer("That can only partly be checked.", "unsure", _READ)
    if verdict["small_groups"]:
        return Answer(
            "Yes where it could be checked, but some groups are too small.", "unsure", _READ
        )
    return Answer("Yes, by these checks.", "good", _READ)
