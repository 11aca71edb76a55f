"""The faithful rule's constants. A fitted rule keeps its own, so these may change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FaithfulSettings:
    emphasis: float  # the power of its length by which a sentence's evidence is weighted
    utility_power: float  # above 1, one clear reason is worth more than two faint ones
    telling_rounds: int  # how many rounds' probes judge a sentence on its own
    # The weights of the cost's terms, in the order of docs/method.md.
    telling_weight: float
    cancel_weight: float
    utility_weight: float
    tone_weight: float
    share_weight: float
    quote_weight: float
    length_weight: float
    slack: float  # the share of a text's words by which a summary may miss its budget
    quote_words: int  # fewer do not quote a part
    reach: int  # how far ahead the search looks for a swap
    sweeps: int


FOR_NEW_FITS = FaithfulSettings(
    emphasis=0.4,
    utility_power=1.5,
    telling_rounds=2,
    telling_weight=14.0,
    cancel_weight=8.0,
    utility_weight=16.0,
    tone_weight=8.0,
    share_weight=0.25,
    quote_weight=10.0,
    length_weight=3.5,
    slack=0.08,
    quote_words=3,
    reach=64,
    sweeps=10,
)
