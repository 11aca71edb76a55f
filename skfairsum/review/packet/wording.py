"""The packet's own words, for a reader who has never heard of the method."""

from __future__ import annotations

from collections.abc import Sequence

from skfairsum._core.validation import count
from skfairsum.review.packet.content import About

TITLE = "Excerpts for the committee"
NOTHING_KEPT = "There is no text to show here. That says nothing for or against this person."

_AIMS = {"faithful": "that aim to keep the balance of praise and criticism,"}
_MOST_NAMES = 12


def opening(about: About, n_sections: int) -> str:
    return (
        f"This packet has {count(n_sections, 'section')}. It quotes what others "
        f"wrote, and shows {about.n_kept:,} of their {count(about.n_sentences, 'sentence')}. "
        "Each paragraph comes from one review. Where a review or a letter has several paragraphs, "
        "a line parts it from the next."
    )


def first_page(about: About, has_means: bool) -> dict[str, list[str]]:
    """Headings, and the points under each."""
    return {
        "What was done": _done(about),
        "What can still leak": _leaks(about),
        "How to read it": _advice(about, has_means),
    }


def _done(about: About) -> list[str]:
    points = []
    if about.selection is None:
        points.append("No model chose the sentences. All were kept, except as this page says.")
    else:
        aim = _AIMS.get(about.selection, "that aim to explain the decision,")
        points.append(
            f"A program chose sentences {aim} and to say little about the person's protected "
            "group, such as gender or ethnicity. It wrote no sentences of its own."
        )
    if about.scrubbed:
        standing = f"“the {about.role}” or other neutral words" if about.role else "neutral words"
        points.append(
            f"Where the program found names, titles and words such as “he” and “she”, it put "
            f"{standing} in their place. Some sentences may read oddly as a result."
        )
    if about.role:
        points.append("Other people are numbered, as in “[Person 2]”, afresh in each section.")
    for names, point in (
        (about.dropped_criteria, "Sentences were cut if they matched a rule for: {}."),
        (about.kept_criteria, "Sentences were kept if they matched a rule for: {}."),
        (about.masked_criteria, "Words were masked if they matched a rule for: {}."),
    ):
        if names:
            points.append(point.format(_listed(names)))
    if about.n_overrides:
        points.append(
            f"A person changed whether to keep or cut {count(about.n_overrides, 'sentence')}."
        )
    if about.n_edits:
        points.append(
            f"A person changed the wording of {count(about.n_edits, 'sentence')}. An edited "
            "sentence ends in “[edited]”."
        )
    if about.coded:
        points.append(
            "Each section has a random code for its heading, and the order is shuffled. The key "
            "to the codes is kept apart from this packet."
        )
    return points


def _leaks(about: About) -> list[str]:
    points = [
        "These excerpts are not anonymous. A subject area, an event or a turn of phrase can "
        "still show who someone is, or which group they belong to.",
        "The program can miss a name, a nickname or a gendered word."
        if about.scrubbed
        else "Names and words such as “he” and “she” were not replaced, so they may appear.",
    ]
    if about.n_cues:
        points.append(
            f"The program noticed {count(about.n_cues, 'possible hint')} at a person's group "
            "in the text that was kept."
        )
    points.append(
        "If the writers judged one group more harshly, that bias remains in what they wrote, "
        "and in any ratings that they gave."
    )
    return points


def _advice(about: About, has_means: bool) -> list[str]:
    points = []
    if about.n_serious_cut:
        points.append(
            f"{count(about.n_serious_cut, 'sentence')} that may report a serious matter "
            f"{'was' if about.n_serious_cut == 1 else 'were'} cut. Ask whoever prepared this "
            "packet before you decide."
        )
    if about.n_kept < about.n_sentences:
        marks = (
            f"“{about.cut_marker}” shows where text was cut, but a paragraph that was cut whole "
            "may leave no mark."
            if about.cut_marker
            else "Cuts are not marked, so two neighbouring sentences may have stood apart."
        )
        points.append(f"{marks} If something is not mentioned, it may still have been said.")
    if has_means:
        points.append("Averages count every entry, including those that are not quoted.")
    points.append(
        "Do not compare people by how much text they have. If a decision turns on one remark, "
        "ask whoever prepared this packet to check it against the original."
    )
    return points


def spaced(name: str) -> str:
    return " ".join(str(name).replace("_", " ").split())


def _listed(names: Sequence[str]) -> str:
    shown = list(dict.fromkeys(map(spaced, filter(None, names))))
    shown += ["wording that the preparer chose"] * ("" in names)
    more = len(shown) - _MOST_NAMES
    return ", ".join(shown[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
