"""Word a subject's sentences by what a person chose for its names, and by their edits.

A choice comes after the selection, so it changes no sentence's fate. page/wording.js does the
same, so that the page shows what will be written.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from skfairsum.review.result import Method, Result
from skfairsum.review.rewrites import Rewrite, names_among, rewrites_of
from skfairsum.scrub.known import KnownNames

Choices = Mapping[str, str]  # from a name or other words to what was chosen for them

SUBJECT, NO_NAME, MASK = "subject", "no name", "mask"
CHOICE = re.compile(rf"({SUBJECT}|{NO_NAME}|{MASK}|person \d+) ?: ?(.+)", re.IGNORECASE)
CHOICE_ADVICE = 'Begin each line with "subject:", "Person 2:", "no name:" or "mask:"'
# A character that goes on with a word. Thai, Japanese and Chinese put no spaces between theirs.
_LETTER = r"(?:[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[\u0300-\u036f])"
_EDGE = f"(?!(?<={_LETTER}){_LETTER})"


def cell_of(choices: Choices) -> str:
    return "\n".join(f"{choice}: {words}" for words, choice in choices.items())


def choices_in(cell: str) -> dict[str, str]:
    """The error's text follows the description of a row."""
    choices = {}
    lines = (" ".join(line.split()) for line in normalize("NFC", cell).splitlines())
    for line in filter(None, lines):
        if not (match := CHOICE.fullmatch(line)):
            raise ValueError(f"has the choice {line!r}. {CHOICE_ADVICE}")
        choices[match[2]] = match[1].lower().replace("person", "Person")
    return choices


def uses_of(words: str, flags: int = 0) -> re.Pattern[str]:
    """Finds some words where they stand whole, however accents and apostrophes are typed."""
    forms = (r"\s+".join(map(re.escape, normalize(form, words).split())) for form in ("NFC", "NFD"))
    pattern = re.sub("['’]", "['’]", "|".join(forms))
    return re.compile(f"{_EDGE}(?:{pattern}){_EDGE}", flags)


def role_of(method: Method) -> str:
    return f"the {method.role}" if method.role else "this person"


def reworded(
    result: Result, number: int, edits: Sequence[str | None], known: KnownNames
) -> Iterator[tuple[str, str]]:
    """For each sentence of one text, its wording before its edit, if it has one, and after."""
    rewrites, first = rewrites_of(result, number), result.wording.layout.offsets[number]
    names = names_among(rewrites)
    continues = result.wording.continues
    for at, (own, edit) in enumerate(zip(rewrites, edits, strict=True), first):
        scrubbed, opens = result.wording.strings[at], continues is None or not continues[at]
        writer = _Writer(result.choices[number], role_of(result.method), names, known, opens)
        chosen = writer.finished(writer.with_mentions(scrubbed, own), scrubbed)
        typed = edit and writer.finished(_masked(edit, scrubbed, result.method.masks), scrubbed)
        yield chosen, typed or chosen


@dataclass(frozen=True)
class _Writer:
    choices: Choices
    role: str
    rewritten_names: Collection[str]
    known: KnownNames
    opens: bool  # whether the text begins a sentence, and is no later piece of one

    def with_mentions(self, text: str, rewrites: Sequence[Rewrite]) -> str:
        for start, end, original, mention in reversed(rewrites):
            if mention and (choice := self.choices.get(mention.name)):
                ending = text[end - 2 : end] if text[start:end].endswith(("'s", "’s")) else ""
                if choice != NO_NAME:
                    words = self._stand_in(choice, text[:start]) + ending
                else:
                    words = mention.name + ending if mention.kind == "pronoun" else original
                text = text[:start] + words + text[end:]
        return text

    def finished(self, text: str, scrubbed: str) -> str:
        """With each use of the chosen words replaced, and without any subject's name.

        A mask covers every use. Other choices leave it to the scrubber, where that knew the name,
        to tell "Long" the person from "Long" the word.
        """
        for words in sorted(self.choices, key=len, reverse=True):
            choice = self.choices[words]
            if choice == MASK or (choice != NO_NAME and words not in self.rewritten_names):
                uses = uses_of(words, re.IGNORECASE if choice == MASK else 0).finditer(text)
                for start, end in reversed([use.span() for use in uses]):
                    text = text[:start] + self._stand_in(choice, text[:start]) + text[end:]
        names = self.known.find(text) if text != scrubbed else []
        # Someone may be called Place, but "[Place]" is a mask.
        return _replaced(text, [(a, b) for a, b in names if text[a - 1 : a] != "["], "[name]")

    def _stand_in(self, choice: str, before: str) -> str:
        if choice != SUBJECT:
            return "[masked]" if choice == MASK else f"[{choice}]"
        is_first = self.opens and not any(map(str.isalnum, before))
        return self.role[0].upper() + self.role[1:] if is_first else self.role


def _masked(edit: str, scrubbed: str, masks: Sequence[tuple[re.Pattern[str], str]]) -> str:
    """The criteria's masks hold in an edit. A mask that is there already stays as it is."""
    labels = [*(label for _, label in masks), *re.findall(r"\[.*?\]", scrubbed)]
    for pattern, label in masks:
        there = [use.span() for one in labels for use in uses_of(one).finditer(edit)]
        found = (match.span() for match in pattern.finditer(edit) if match[0].strip())
        bare = [(a, b) for a, b in found if not any(c <= a and b <= d for c, d in there)]
        edit = _replaced(edit, bare, label)
    return edit


def _replaced(text: str, spans: Iterable[tuple[int, int]], words: str) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + words + text[end:]
    return text
