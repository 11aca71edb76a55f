"""The faithful rule's constants. A fitted rule keeps its own, so these may change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FaithfulSettings:
    emphasis: float = 0.4  # the power of its length by which a sentence's evidence is weighted
    utility_power: float = 1.5  # above 1, one clear reason is worth more than two faint ones
    telling_rounds: int = 2  # how many rounds' probes judge a sentence on its own
    # The weights of the cost's terms.
    telling_weight: float = 14.0
    cancel_weight: float = 8.0
    utility_weight: float = 16.0
    tone_weight: float = 8.0
    share_weight: float = 0.25
    quote_weight: float = 10.0
    length_weight: float = 3.5
    slack: float = 0.08  # the share of a text's words by which a summary may miss its budget
    quote_words: int = 3  # fewer do not quote a part
    reach: int = 64  # how far ahead the search looks for a swap
    sweeps: int = 10
