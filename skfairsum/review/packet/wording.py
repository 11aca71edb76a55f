"""The packet's own words, for a reader who has never heard of the method."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skfairsum._core.validation import count
from skfairsum.review.counts import Counts
from skfairsum.review.result import Method
from skfairsum.review.summaries import EDITED
from skfairsum.scrub.masks import masks_in
from skfairsum.text.sentences import CUT

TITLE = "Excerpts for the committee"
NOTHING_KEPT = "There is no text to show here. That says nothing for or against this person."
SERIOUS = "†"

_MOST_NAMES = 12


class About(NamedTuple):
    method: Method
    counts: Counts
    has_names: bool  # whether the subjects' names were given
    is_coded: bool
    n_corrected: int = 0  # sections in which a person chose who is who, or masked words


def opening(about: About, n_sections: int) -> str:
    pieces = " or parts of sentences" if about.method.criteria[1] else ""
    return (
        f"This packet has {count(n_sections, 'section')}. It quotes what others wrote, and shows "
        f"{about.counts.kept_sentences:,} of their {count(about.counts.sentences, 'sentence')}"
        f"{pieces}. Each paragraph comes from one review. Where a review or a letter has several "
        "paragraphs, a line parts it from the next."
    )


def order(about: About, n_serious: int) -> str:
    """What stands above the list of sections."""
    sorting = (
        "The sections are sorted by code (0 to 9, then A to Z). The codes are random, so the "
        "order says nothing, and their key is kept apart."
        if about.is_coded
        else "The sections are in the order of the original file."
    )
    marks = (
        f"{SERIOUS} stands for remarks that may be serious, in {count(n_serious, 'section')}. A "
        "pattern of words marked them, not a person: it can be wrong, and can miss some."
        if n_serious
        else "A pattern of words looked for serious remarks and marked none here. It can miss some."
    )
    return f"{sorting} {marks}"


def serious_note(kinds: Sequence[str]) -> str:
    return f"{SERIOUS} A pattern marked remarks here that may be serious: {_listed(kinds)}."


def explanations(about: About, text: str, has_means: bool) -> dict[str, list[str]]:
    """Headings, and the points under each. `text` is all that the packet quotes."""
    points = {
        "What was done": [*_done(about, text)],
        "What the brackets mean": [*_masks(about, text)],
        "What can still leak": [*_leaks(about)],
        "How to read it": [*_advice(about, has_means)],
    }
    return {heading: own for heading, own in points.items() if own}


def _done(about: About, text: str) -> Iterator[str]:
    method, counts = about.method, about.counts
    if method.selection is None:
        yield "No model chose the sentences. All were kept, except as this page says."
    else:
        is_faithful = method.selection == "faithful"
        aim = "keep the balance of praise and criticism" if is_faithful else "explain the decision"
        yield (
            f"A program chose sentences that aim to {aim}, and to say little about the person's "
            "protected group, such as gender or ethnicity. It wrote no sentences of its own."
        )
    if method.scrubbed:
        yield (
            "Where the program found names, titles and words such as “he” and “she”, it replaced "
            "or removed them. Some sentences may read oddly as a result."
        )
    elif about.has_names:
        yield "Where the program found the person's name, it took it out."
    if about.has_names and method.role and f"the {method.role}".lower() in text.lower():
        yield f"The person's name became “the {method.role}”. Writers may use those words too."
    verbs = ("Sentences were kept", "Sentences or parts of them were cut", "Words were masked")
    for verb, names in zip(verbs, method.criteria, strict=True):
        if names:  # a bare pattern may hold a person's name
            shown = ["wording that the preparer chose" if n in method.unnamed else n for n in names]
            yield f"{verb} if they matched a rule for: {_listed(shown)}."
    if counts.overrides:
        yield f"A person changed whether to keep or cut {count(counts.overrides, 'sentence')}."
    if about.n_corrected:
        yield f"A person settled names or masked words in {count(about.n_corrected, 'section')}."
    if counts.edits:
        yield f"A person changed the wording of {count(counts.edits, 'sentence')}."


def _masks(about: About, text: str) -> Iterator[str]:
    """Only those that the packet holds."""
    method = about.method
    named = (name for name in method.criteria[2] if name not in method.unnamed)
    meanings = {f"[{name}]": "words that the rule of this name masks" for name in named}
    meanings["[masked]"] = "words that whoever prepared this packet chose to mask"
    meanings[CUT] = "part of a sentence was cut here"
    if method.marker:
        meanings[method.marker] = "text was cut here; a paragraph cut whole may leave no mark"
    meanings[EDITED] = "a person reworded the sentence before it"
    shown = masks_in([text]) | {mask: meaning for mask, meaning in meanings.items() if mask in text}
    for meaning in dict.fromkeys(shown.values()):
        yield f"{', '.join(mask for mask in shown if shown[mask] == meaning)}: {meaning}."
    others = set(re.findall(r"\[[^][]+\]", text)) - set(meanings)
    if not all(masks_in([other]) for other in others):
        yield "Other brackets are the writer's, or hold words that were changed in a quotation."


def _leaks(about: About) -> Iterator[str]:
    yield (
        "These excerpts are not anonymous. A subject area, an event or a turn of phrase can still "
        "show who someone is, or which group they belong to."
    )
    if about.method.scrubbed:
        yield "The program can miss a name, a nickname or a gendered word."
    else:
        names = "Other people's names" if about.has_names else "Names"
        yield f"Words such as “he” and “she” were not replaced. {names} may appear too."
    if n_cues := about.counts.kept_with_cues:
        yield f"The program noticed a possible hint at the group in {count(n_cues, 'sentence')}."
    yield "If the writers judged one group more harshly, that remains in their words and ratings."


def _advice(about: About, has_means: bool) -> Iterator[str]:
    counts = about.counts
    if n_cut := counts.serious_cut:
        yield (
            f"{count(n_cut, 'sentence')} that may report a serious matter "
            f"{'was' if n_cut == 1 else 'were'} cut. Ask whoever prepared this packet before you "
            "decide."
        )
    if counts.kept_sentences < counts.sentences:
        unmarked = "A sentence cut whole leaves no mark, so two neighbours may have stood apart. "
        yield unmarked * (not about.method.marker) + "What is not here may still have been said."
    if has_means:
        yield "Averages count every entry, including those that are not quoted."
    yield (
        "Do not compare people by how much text they have. If a decision turns on one remark, "
        "ask whoever prepared this packet to check it against the original."
    )


def spaced(name: str) -> str:
    return " ".join(str(name).replace("_", " ").split())


def _listed(names: Sequence[str]) -> str:
    shown = list(dict.fromkeys(map(spaced, names)))
    more = len(shown) - _MOST_NAMES
    return ", ".join(shown[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
