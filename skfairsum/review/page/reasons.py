"""Each reason as an analyst would say it: of a cut sentence, and of a kept one.

reasons.js adds what depends on the rest of the summary.
"""

PLAIN_WORDS = {
    "score": ("Says more of the group than of the decision", "Helps explain the decision"),
    "balance": ("Would tip the summary to a group", "Evens out hints of the group"),
    "length": ("Cut for length", "Fits in the summary"),
    "part": (None, "Gives this review its say"),
    "tone": ("Would tilt the tone", "Keeps the tone true to the text"),
    "context": ("Goes with the sentence next to it", "Stays with the sentence next to it"),
    "group": ("May hint at the group", None),
    "giveaway": ("May give the group away", None),
    "always_drop": ("Must go, by the criterion", None),
    "always_keep": (None, "Must stay, by the criterion"),
    "min_sentences": (None, "The summary would be too short without it"),
    "rest": (None, "No criterion cuts it"),
    "override": ("Cut by hand", "Put back by hand"),
}
