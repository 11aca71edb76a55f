"""Each reason as an analyst would say it: of a cut sentence, and of a kept one.

reasons.js adds what depends on the rest of the summary.
"""

PLAIN_WORDS = {
    "score": (
        "Its wording tells the model more of the group than of the decision",
        "Helps explain the decision",
    ),
    "balance": (
        "With it, the model could better guess the group from the summary",
        "Makes the group harder to guess",
    ),
    "length": ("Cut for length", "Fits in the summary"),
    "part": (None, "Gives this review its say"),
    "tone": ("Would tilt the tone", "Keeps the tone true to the text"),
    "context": ("Goes with the sentence next to it", "Stays with the sentence next to it"),
    "group": ("Its wording helps the model guess the group", None),
    "giveaway": ("Its wording alone lets the model guess the group", None),
    "always_drop": ("Must go, by the criterion", None),
    "always_keep": (None, "Must stay, by the criterion"),
    "min_sentences": (None, "The summary would be too short without it"),
    "rest": (None, "No criterion cuts it"),
    "override": ("Cut by hand", "Put back by hand"),
}
