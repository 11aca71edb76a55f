"""The verdict in words, for the command, the page and the JSON alike: three plain answers."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from skfairsum._core.validation import count
from skfairsum.evaluation._measurement import FEWEST_QUOTED, Measurement
from skfairsum.evaluation._verdict import FEWEST_TO_LEARN_FROM, SMALL_GROUP, Finding
from skfairsum.evaluation.report.labels import LABELS, in_100, number

_MOST_LOST, _LITTLE_LOST = 0.5, 0.9  # of the full texts' gain over a constant guess
_MOST_NAMED = 4  # groups
_REDACT = "`skfairsum redact`, which needs no model and keeps all but what criteria drop"
_READ = "Read each summary beside its text on the review page (`--page`) before you hand it on."

Conclusion = tuple[str, str, str]  # the short answer, its mood, and the next step


class Answer(NamedTuple):
    question: str
    short: str
    mood: str  # "good", "mixed", "unsure" or "bad"
    step: str
    evidence: list[str]


class Wording:
    """Each short answer follows from the figures that its evidence quotes."""

    def __init__(self, finding: Finding, provenance: Mapping[str, Any]) -> None:
        self.verdict, self.found = finding.verdict, finding.comparison
        self.data, self.tone_limit = provenance["data"], provenance["limits"]["tone_error"]
        self._attribute = self.data["attribute"] or "the group"
        self._n_texts = self.data["training_texts"] + self.data["test_texts"]
        self._can_learn = self.data["training_texts"] >= FEWEST_TO_LEARN_FROM
        self._keep_more = (
            "drop fewer sentences by your criteria, and audit again."
            if self.verdict.is_redactor
            else "audit the faithful rule with a greater `--length`, or no model (`--redact`)."
        )

    def answers(self) -> dict[str, Answer]:
        guessed = f"How much can still be guessed about {self._attribute}?"
        fair = "Are people fairly represented?"
        return {
            "leakage": Answer(guessed, *self._leakage(), [*self._guesses(), *self._controls()]),
            "cost": Answer("What did it cost?", *self._cost(), [*self._utility()]),
            "fidelity": Answer(fair, *self._fidelity(), [*self._quotes(), *self._groups()]),
        }

    def as_text(self) -> dict[str, Any]:
        """The answers as one paragraph and a list, for a terminal."""
        leakage, *others = answers = self.answers().values()
        details = [line for one in answers for line in (*one.evidence, f"Next: {one.step}")]
        headline = " ".join([leakage.short, details.pop(0), *(one.short for one in others)])
        return {"headline": headline, "details": details}

    def _leakage(self) -> Conclusion:
        verdict, outcome = self.verdict, self.verdict.outcome
        tell = f"Tell the readers that a summary can still hint at {self._attribute}."
        redact = "" if verdict.is_redactor else f" Use {_REDACT}."
        model = " To hide more, audit a model, which cuts sentences too." * verdict.is_redactor
        if outcome == "too_small":
            merged = "" if verdict.most_exposed_group is None else ", or merge small groups"
            step = f"Audit again with about {verdict.texts_needed:,} texts{merged}. "
            step += f"Until then, claim nothing of what is hidden.{redact}"
            if verdict.clearly_leaks:
                short = "The summaries clearly reveal the group. More texts would tell how much."
                return short, "bad", step
            if self.found.beats(self.found.full):
                short = "The summaries reveal less, but there are too few texts to tell how much."
                return short, "unsure", step
            return "There are too few texts to tell what the summaries reveal.", "unsure", step
        if outcome == "no_leak":
            short = "Nothing was found even in the full texts, so cutting them buys nothing."
            return short, "unsure", f"Keep the texts whole.{redact}"
        if outcome == "increased":
            short = "It did harm: the summaries reveal more than the full texts."
            return short, "bad", f"Do not hand these summaries on.{redact}"
        if outcome == "not_reduced":
            step = f"Do not tell anyone that these summaries hide {self._attribute}.{redact}{model}"
            if self.found.beats(self.found.full):
                return "The summaries reveal only a little less than the full texts.", "bad", step
            return "It did not work: the summaries do not clearly reveal less.", "bad", step
        if verdict.no_better_than_random:
            short = "The summaries reveal less, but are not clearly better than random cuts."
            return short, "mixed", f"{tell} Consider {_REDACT}."
        if outcome == "reduced_to_chance":
            short = "The summaries reveal too little for our guessers to tell from luck."
            return short, "good", "Audit again when you have more texts: they can reveal more."
        is_sure = verdict.clearly_leaks or verdict.fitted_texts_leak_more
        left = "the group is not hidden" if is_sure else "some may be left"
        return f"The summaries reveal less than the full texts, but {left}.", "mixed", tell + model

    def _guesses(self) -> Iterator[str]:
        verdict, cut, full = self.verdict, self.found.cut, self.found.full
        pair, anyone = "from each of two groups", ""
        if verdict.most_exposed_group is not None:
            luck = "" if verdict.clearly_leaks else ", though within luck"
            pair = f"from the most exposed group ({verdict.most_exposed_group}{luck}) and another"
            anyone = " for any group"
        yield (
            f"Shown one summary {pair}, our best guesser tells which is which {_guessed(cut)} "
            f"times in 100, and at most {in_100('leakage_bound', cut.leakage_bound)}{anyone} with "
            f"95% confidence, for these guessers and {self._n_texts:,} texts."
        )
        change = cut.worst_leakage - full.worst_leakage
        yield (
            f"With the full texts it gets {_guessed(full)}, and tossing a coin gets 50. Allowing "
            f"for luck, the change is {_points(change.low)} to {_points(change.high)}."
        )
        if verdict.fitted_texts_leak_more:
            fitted = in_100("leakage_auc", cut.worst_fitted_leakage.value)
            yield f"Summaries of the very texts that the model learnt from leak more: {fitted}."
        if verdict.is_frozen and not verdict.is_redactor:
            yield "The model was audited as it is: if it learnt from these texts, that flatters it."

    def _controls(self) -> Iterator[str]:
        verdict, found = self.verdict, self.found
        if found.redacted:
            yield (
                f"Redaction alone (`redact`, with no model) leaves {self._beside(found.redacted)} "
                f"It has {_share(found.redacted, 'words_kept')}% as many words as the texts."
            )
        if found.scrubbed:
            which = {True: " (pronouns too)", False: " (but no pronouns)", None: ""}
            replacing = f"Replacing words{which[verdict.replaces_pronouns]} and cutting nothing"
            yield f"{replacing} leaves {self._beside(found.scrubbed)}"
        if not verdict.is_redactor:
            yield f"Cutting as much at random leaves {self._beside(found.random)}"
        if decision := found.decision:
            floor = ": a summary that fully explains the decision cannot reveal less."
            yield (
                f"From the decision alone a guesser gets {in_100('leakage_auc', decision.value)}"
                f"{floor if decision.low > 0.5 else ', which is within luck.'}"
            )

    def _beside(self, control: Measurement) -> str:
        """A control's leakage, and how it compares."""
        if self.verdict.outcome == "too_small":
            return f"{_guessed(control)}."
        more = control.worst_leakage - self.found.cut.worst_leakage
        how = "clearly more than" if more.low > 0 else "not clearly different from"
        return (
            f"{_guessed(control)}, {'clearly less than' if more.high < 0 else how} the summaries."
        )

    def _cost(self) -> Conclusion:
        retained, lost = self.found.retained, "of what explains the decisions"
        if retained is None and self._can_learn:
            short = "The cost cannot be told: even the full texts do not explain the decisions."
            return short, "unsure", "Check that the decision is the one that these texts are about."
        if retained and retained.value < _MOST_LOST and retained.high < 1:
            return f"Most {lost} is lost.", "bad", f"To keep more, {self._keep_more}"
        if retained is None or retained.low < _MOST_LOST or not self._can_learn:
            step = "Keep the full texts at hand for close decisions, and audit again with more."
            return "There are too few texts to be sure of the cost.", "unsure", step
        if retained.value < _LITTLE_LOST:
            short = f"Some {lost} {'is' if retained.high < 1 else 'may be'} lost."
            return short, "mixed", f"If that is too much, {self._keep_more}"
        step = "Keep the full texts for appeals: a summary can still lack a fact that matters."
        return f"Little {lost} is lost.", "good", step

    def _utility(self) -> Iterator[str]:
        found, name = self.found, self.found.utility
        kept, empty = (_share(found.cut, name) for name in ("words_kept", "empty_summaries"))
        yield f"The summaries have {kept}% as many words as the texts, and {empty}% are empty."
        three = found.cut, found.full, found.empty
        if name == "mae":
            yield (
                "A model that estimates the rating from a summary is off by {} on average, from "
                "the full text by {}, and with no text by {}."
            ).format(*(number(name, one.figures[name].value) for one in three))
        else:
            yield (
                "From the summaries a model gets {} decisions in 100 right, from the full texts "
                "{}, and with no text {}. A score that counts rare decisions as much as common "
                "ones gives {}, {} and {}, and the answer goes by that."
            ).format(*(_share(one, key) for key in ("micro_f1", name) for one in three))
        if not self._can_learn:
            yield f"That model had under {FEWEST_TO_LEARN_FROM} texts to learn from: too few."
        if retained := found.retained:
            figures = retained.value, retained.low, retained.high
            yield "So they retain {}% of what the texts add (allowing for luck, {} to {}).".format(
                *(math.floor(100 * figure) for figure in figures)
            )

    def _fidelity(self) -> Conclusion:
        verdict, cut = self.verdict, self.found.cut
        if verdict.misrepresents:
            step = f"Do not judge people by these summaries. To keep more, {self._keep_more}"
            return "The summaries misrepresent their texts.", "bad", step
        step = "Compare the groups in the tables, and read summaries of those that fare worst."
        if verdict.gaps_that_grew:
            return "A model treats the groups less alike than with the full texts.", "bad", step
        if verdict.unequal_cut:
            return "More is cut for some groups than for others.", "bad", step
        if n_poor := verdict.poorly_represented:
            short = f"{count(n_poor, 'subject')} {'is' if n_poor == 1 else 'are'} poorly "
            step = "Check and mend each summary on the review page (`--page`), the poorest first."
            return f"{short}represented.", "mixed", step
        if not self._can_learn or len(verdict.small_groups) == len(cut.by_group):
            return "There are too few texts to tell if it is fair to all.", "unsure", _READ
        is_counted = n_poor is not None and not math.isnan(cut.figures["parts_quoted"].value)
        if not is_counted or not verdict.tone_is_measured or verdict.small_groups:
            return "No unfairness was found, but it could only partly be checked.", "unsure", _READ
        return "People are fairly represented, by these checks.", "good", _READ

    def _quotes(self) -> Iterator[str]:
        verdict, cut = self.verdict, self.found.cut
        unit = "rating points" if self.found.utility == "mae" else "in a decision's probability"
        if verdict.poorly_represented:
            yield (
                f"Poor summaries: {verdict.poorly_represented:,} of the "
                f"{self.data['tested_subjects']:,} subjects tested. Those quote under "
                f"{FEWEST_QUOTED:.0%} of the reviews, or are off in tone by over "
                f"{number('tone_error', self.tone_limit)} {unit}."
            )
        tone = number("tone_error", cut.figures["worst_tone_error"].value)
        lines = {"worst_tone_error": f"For 19 texts in 20 the tone is within {tone} {unit}"}
        if not verdict.shows_tone:
            lines = {"": "These texts teach too little to tell if a summary is harsher or kinder"}
        if math.isnan(cut.figures["parts_quoted"].value):
            yield "What the summaries quote cannot be counted: they hold no sentences of the texts."
        else:
            quoted = _share(cut, "parts_quoted")
            lines["parts_quoted"] = f"Of 100 reviews or other parts of a text, {quoted} are quoted"
        if cut.figures["dangling"].value > 0:
            lost = _share(cut, "dangling")
            lines["dangling"] = f"Of 100 kept sentences like “But …”, {lost} lost the one before"
        for name, line in lines.items():
            yield f"{line}{', which is too poor' * (name in verdict.misrepresents)}."
        if len(hits := cut.hits.sum(axis=1)):
            counts = ", ".join(f"{name!r} {n:,.0f}" for name, n in hits.items())
            yield f"Sentences that each criterion matched: {counts}."

    def _groups(self) -> Iterator[str]:
        verdict, cut = self.verdict, self.found.cut
        if len(kept := cut.by_group["words_kept"].dropna().sort_values()):
            least, most = (in_100("words_kept", kept.iloc[at]) for at in (0, -1))
            span = f"from {least}% for {kept.index[0]} to {most}% for {kept.index[-1]}"
            yield f"Words kept: {f'{most}% for each group' if least == most else span}."
        for way, names in (("grew", verdict.gaps_that_grew), ("shrank", verdict.gaps_that_shrank)):
            for name in names:
                then, now = (number(name, m.figures[name].value) for m in (self.found.full, cut))
                yield f"{LABELS[name]}: it clearly {way}, from {then} to {now}."
        if not any(name.endswith("_gap") for name in cut.figures):
            yield "How a model treats the groups was not measured: no passing label was given."
        elif not verdict.gaps_that_grew + verdict.gaps_that_shrank:
            yield "No gap in how a model treats the groups clearly grew or shrank."
        if cut.undefined:
            yield f"The gaps leave out {count(len(cut.undefined), 'rate')} with nothing to count."
        if n_missing := self.data["texts_without_group"]:
            yield f"Texts left out because their group is missing: {n_missing:,}."
        if small := verdict.small_groups:
            which = f"{len(small)} of the {len(cut.by_group)} groups"
            which = which if len(small) > _MOST_NAMED else ", ".join(small)
            yield f"There are too few texts to speak for {which}: under {SMALL_GROUP} each."


def _guessed(measurement: Measurement) -> str:
    return in_100("leakage_auc", measurement.worst_leakage.value)


def _share(measurement: Measurement, name: str) -> str:
    return in_100(name, measurement.figures[name].value)


def _points(change: float) -> str:
    """In hundredths, and never rounded to 0, which would hide on which side of 0 it lies."""
    return f"{100 * change:+.0f}" if abs(change) >= 0.01 else f"{100 * change + 0:+.1g}"
