"""Each reason as an analyst would say it: of a cut sentence, and of a kept one."""

PLAIN_WORDS = {
    "score": ("Says too much of the group", "Helps explain the decision"),
    "balance": ("Would tip the summary to a group", "Evens out hints of the group"),
    "length": ("No room was left", "Fits in the summary"),
    "part": (None, "The only quote from this part"),
    "tone": ("Would tilt the tone", "Keeps the tone true to the text"),
    "context": ("Goes with the sentence next to it", "Stays with the sentence next to it"),
    "group": ("May hint at the group", None),
    "giveaway": ("Gives the group away", None),
    "always_drop": ("Must go, by the criterion", None),
    "always_keep": (None, "Must stay, by the criterion"),
    "min_sentences": (None, "The summary would be too short without it"),
    "override": ("Cut by hand", "Put back by hand"),
}
