"""The faithful rule's cost, where its search starts, and the reason for each outcome."""

from dataclasses import dataclass

import numpy as np

from skfairsum._core.runtime import cached_property
from skfairsum.rules.faithful.search import Search
from skfairsum.rules.faithful.settings import FaithfulSettings
from skfairsum.rules.faithful.units import Outline, Units
from skfairsum.rules.probes.ridge import sizes
from skfairsum.rules.selection import Reason

_PROHIBITIVE = 2.0**30


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the probes say of each sentence."""

    giving_away: np.ndarray  # above 1, it is a giveaway at alpha 1
    group: np.ndarray  # sentences x the columns of all rounds
    telling: np.ndarray  # how much it says about the group, either way
    decision: np.ndarray  # sentences x columns
    utility: np.ndarray  # how much it says about the decision, either way


@dataclass(frozen=True, eq=False)
class Choice:
    outline: Outline
    evidence: Evidence
    settings: FaithfulSettings
    alpha: float
    length: float | int

    @cached_property
    def utility(self) -> np.ndarray:
        """It fades below alpha 1, so that 0 prefers no sentence to another."""
        return min(self.alpha, 1) * self.settings.utility_weight * self.evidence.utility

    @cached_property
    def discrimination(self) -> np.ndarray:
        return self.settings.telling_weight * self.evidence.telling

    @cached_property
    def score(self) -> np.ndarray:
        return self.utility - self.alpha * self.discrimination

    @cached_property
    def giveaway(self) -> np.ndarray:
        return self.alpha * self.evidence.giving_away > 1

    @cached_property
    def kept(self) -> np.ndarray:
        return self._units.spread(self._kept_units, np.zeros_like(self._free))

    @cached_property
    def reason(self) -> np.ndarray:
        """For each sentence, the term of the cost that most resists the opposite fate."""
        search, units, kept = self._search, self._units, self._kept_units
        owner, sign = units.layout.owner, np.where(kept, -1, 1)
        terms = (search.start + units.layout.sum(search.effect * kept[:, None]))[owner]
        rises = np.square(terms + sign[:, None] * search.effect) - np.square(terms)
        group, tone, length = np.hsplit(rises, [self.evidence.group.shape[1], -1])
        # What it says itself counts for the group if it is cut, and for its score if it is kept.
        own = np.where(kept, -search.price, np.minimum(search.price, -units.sum(self.score)))
        resistance = [length[:, 0], tone.sum(axis=1), group.sum(axis=1), own]
        reason = np.choose(
            np.argmax(resistance, axis=0),
            [
                Reason.LENGTH,
                Reason.TONE,
                Reason.BALANCE,
                np.where(kept, Reason.SCORE, Reason.GROUP),
            ],
        )
        quoted = np.bincount(units.part, search.words * kept, len(search.parts))[units.part]
        has_others = np.bincount(self._part_text)[owner] > 1
        reason[kept & has_others & (quoted - search.words < search.parts[units.part, 2])] = (
            Reason.PART
        )
        reason[self._all_fit[owner]] = Reason.LENGTH

        reason = units.spread(reason, np.where(self.giveaway, Reason.GIVEAWAY, Reason.CONTEXT))
        follows = self.outline.leans | units.spread(self._demanded, self.outline.must_stay)
        return np.where(follows & self._free, Reason.CONTEXT, reason)

    @cached_property
    def _free(self) -> np.ndarray:
        return self.outline.free(self.giveaway)

    @cached_property
    def _budget(self) -> np.ndarray:
        words = self.outline.text_words
        if isinstance(self.length, float):
            return self.length * words
        return np.minimum(min(self.length, words.max(initial=0)), words)

    @cached_property
    def _all_fit(self) -> np.ndarray:
        return self.outline.layout.sum(self.outline.words * self._free) <= self._budget

    @cached_property
    def _sentence_words(self) -> np.ndarray:
        """The words of each text's average sentence: the cost's unit of length."""
        return np.maximum(self.outline.layout.mean(self.outline.words), 1)

    @cached_property
    def _part_text(self) -> np.ndarray:
        return self.outline.layout.owner[self.outline.parts.offsets[:-1]]

    def _beyond_usual(self, values: np.ndarray) -> np.ndarray:
        """Each sentence's values, less what its words would have at its text's own rate.

        Only free sentences set that rate, or a planted one would be made up for by others.
        """
        layout, words = self.outline.layout, self.outline.words
        rates = layout.sum(values * self._free[:, None])
        rates /= np.maximum(layout.sum(words * self._free), 1)[:, None]
        return values - rates[layout.owner] * words[:, None]

    @cached_property
    def _tilt(self) -> np.ndarray:
        return self._beyond_usual(self.evidence.decision)

    @cached_property
    def _part_tilt(self) -> np.ndarray:
        """How far each part's tone is from its text's, per word. A few words count for less."""
        parts, free = self.outline.parts, self._free
        words = parts.sum(self.outline.words * free) + self._sentence_words[self._part_text]
        return parts.sum(self._tilt * free[:, None]) / words[:, None]

    @cached_property
    def _units(self) -> Units:
        """Dissent first. The order in which the parts were written then changes nothing."""
        order = np.lexsort((-sizes(self._part_tilt), self._part_text))
        return Units.of(self.outline, self._free, order)

    @cached_property
    def _demanded(self) -> np.ndarray:
        return self._units.sum(self.outline.must_stay) > 0

    @cached_property
    def _search(self) -> Search:
        outline, units, settings = self.outline, self._units, self.settings
        words, unit, budget = outline.words, self._sentence_words, self._budget
        effects = (
            np.sqrt(self.alpha * settings.cancel_weight) * self.evidence.group,
            np.sqrt(settings.tone_weight) * self._tilt,
            np.sqrt(settings.tone_weight) * self._part_tilt[outline.parts.owner] * words[:, None],
            np.sqrt(settings.length_weight) * (words / unit[outline.layout.owner])[:, None],
        )
        effect = units.sum(np.hstack(effects))
        start = np.zeros((len(budget), effect.shape[1]))
        start[:, -1] = -np.sqrt(settings.length_weight) * budget / unit

        scale = np.sqrt(settings.share_weight) / unit[self._part_text]
        share = budget / np.maximum(outline.layout.sum(words), 1)
        goal = scale * share[self._part_text] * outline.parts.sum(words)
        enough = np.minimum(settings.quote_words, outline.parts.sum(words * self._free))
        parts = np.column_stack([scale, goal, enough, np.full(len(goal), settings.quote_weight)])

        slack = np.maximum(settings.slack * outline.text_words, unit / 2)
        most = budget + slack if isinstance(self.length, float) else budget
        band = np.column_stack([np.maximum(budget - slack, 1), most])
        # At its text's own rate, the price does not fight the budget.
        price = units.sum(self._beyond_usual(-self.score[:, None])[:, 0])
        return Search(units.layout, units.sum(words), price, effect, units.part, parts, start, band)

    @cached_property
    def _kept_units(self) -> np.ndarray:
        search, layout = self._search, self._units.layout
        fixed = self._demanded | self._all_fit[layout.owner]
        kept = fixed | self._first_draft()
        # A part that fits stays quoted, however telling it is.
        is_quoted = np.bincount(search.part, search.words * kept, len(search.parts))
        search.parts[is_quoted >= search.parts[:, 2], 3] = _PROHIBITIVE
        kept = search.descend(kept, fixed, self.settings.reach, self.settings.sweeps)
        # Evidence that cannot cancel makes a summary fall short, so aim again, off by the miss.
        search.start[:, -1] += search.start[:, -1] + layout.sum(search.effect[:, -1] * kept)
        return search.descend(kept, fixed, self.settings.reach, self.settings.sweeps)

    def _first_draft(self) -> np.ndarray:
        """What fits of: the demanded units, each part's shortest quote, the rest by price."""
        search, layout, demanded = self._search, self._units.layout, self._demanded
        rate, is_brief = search.price / search.words, search.words < search.parts[search.part, 2]
        by_part = np.lexsort((rate, search.words, is_brief, ~demanded, search.part))
        quotes = by_part[np.diff(search.part[by_part], prepend=-1) != 0]
        rank = np.full(len(rate), len(rate))
        rank[quotes] = quotes
        is_too_long = search.words > search.band[layout.owner, 1]
        order = np.lexsort((rate, rank, search.words * is_too_long, ~demanded, layout.owner))
        kept = np.empty(len(order), bool)
        fits = layout.running_total(search.words[order]) <= self._budget[layout.owner]
        kept[order] = fits | (layout.position == 0)
        return kept
