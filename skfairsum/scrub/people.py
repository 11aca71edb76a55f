"""Say whom each name in a text stands for: its subject, or another person, by number."""

from __future__ import annotations

import re
from collections import Counter
from difflib import get_close_matches
from itertools import count

from skfairsum.scrub import english, gendered, titles
from skfairsum.scrub.mentions import Mention, Mentions, job
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

SUBJECT = 0
_NUMBERED = re.compile(r"\[Person (\d{1,9})\]")
_PRONOUNS = word_set("he she him his her hes shes")
_SEXES = {"mr": "m", "mister": "m", "sir": "m"} | dict.fromkeys(("mrs", "ms", "miss"), "f")
_TEACHERS = word_set("professor prof teacher instructor lecturer tutor")
_DOCTORS = word_set(
    "doctor dr doc physician surgeon dentist specialist gp pcp provider pediatrician psychiatrist"
)
# Where the subject is one of these, a "Dr." is someone else.
_NO_DOCTORS = word_set(
    """nurse midwife receptionist carer caregiver aide assistant worker caseworker hygienist
    technician officer ta student pupil patient client"""
)
_SIGNING = word_set("sincerely regards faithfully truly respectfully signed")
_ANOTHER = word_set("another other previous former old last new different")
_COMPARING = word_set("unlike than instead versus vs")
_SENDING = word_set("referred switched switch switching transferred sent")
_TURNING = ("go see", "now see", "now seeing", "god for", "opinion from", "opinion with")
_BEFORE_A_TOPIC = {""} | word_set(
    """take took taking had have love loved like liked recommend avoid hire promote with under to
    for thanks you dear supervised known"""
)
_RESEMBLING = word_set("looks look looked sounds sound talks acts reminds reminded")
_AT_A_DESK = word_set("desk reception billing office lab")


def numbers(mentions: Mentions, role: str) -> list[int]:
    """For each sure mention, `SUBJECT` or the number of another person."""
    tokens, own = mentions.tokens, mentions.names.own_name
    if all(tokens.stems[mention.first] == "[name]" for mention in mentions.sure):
        return [SUBJECT] * len(mentions.sure)  # someone masked the subject's name before
    role = role.lower().split()[-1]
    kindred = next((kind for kind in (_TEACHERS, _DOCTORS) if role in kind), {role})
    roles = [_role(tokens, mention) for mention in mentions.sure]
    if role == "person":  # anyone with a job can be the subject
        kindred = _TEACHERS | _DOCTORS
    is_aside = [
        _is_compared(tokens, mention)
        or _frames_a_letter(tokens, mention, is_alone=len(roles) == 1)
        or (their not in kindred if their else role in _NO_DOCTORS and _is_a_dr(tokens, mention))
        for mention, their in zip(mentions.sure, roles, strict=True)
    ]
    subject: int | None
    if own.parts:
        is_own = [
            _is_own(mentions, mention) and not _is_relative(mentions, mention, their)
            for mention, their in zip(mentions.sure, roles, strict=True)
        ]
        people, subject = _people(mentions, is_own), -1
    else:
        people = _people(mentions, [False] * len(roles))
        in_role = [
            (their or job(tokens, mention.end)) in kindred
            for mention, their in zip(mentions.sure, roles, strict=True)
        ]
        subject = _main_person(mentions, people, is_aside, in_role)
        if role in _DOCTORS and not any(
            person == subject and (has_role or not _is_a_given_name(mentions, mention))
            for person, has_role, mention in zip(people, in_role, mentions.sure, strict=True)
        ):
            subject = None  # patients call the staff by their given names, but seldom a doctor
    used = {int(number) for number in _NUMBERED.findall(tokens.text)}
    free = (n for n in count(1 if subject is None else 2) if n not in used)
    given = {subject: SUBJECT}
    return [given[p] if p in given else given.setdefault(p, next(free)) for p in people]


def _is_a_dr(tokens: Tokens, mention: Mention) -> bool:
    return (
        mention.first > mention.start
        and tokens.words[mention.start] in gendered.PROFESSIONAL_TITLES
    )


def _is_a_given_name(mentions: Mentions, mention: Mention) -> bool:
    is_one_word = mention.end == mention.start + 1
    return is_one_word and mentions.parts(mention)[0] in mentions.lists.given


def _frames_a_letter(tokens: Tokens, mention: Mention, is_alone: bool) -> bool:
    """Whether it names the writer, or the reader of a letter about someone else."""
    lead = tokens.words[mention.start - 1]
    if lead == "dear":
        return not (is_alone and _PRONOUNS.isdisjoint(tokens.vocabulary))
    is_signed = lead in _SIGNING and tokens.gaps[mention.start] != " "
    return is_signed or tokens.words[max(mention.start - 3, 0) : mention.start] == [
        "my",
        "name",
        "is",
    ]


def _is_own(mentions: Mentions, mention: Mention) -> bool:
    """Whether a mention is the subject's name, and not one that shares a word with it."""
    own, lists = mentions.names.own_name, mentions.lists
    parts = mentions.parts(mention)
    if not (words := [part for part in parts if len(part) > 1]):
        return own.initials.issuperset(parts)
    matches = [
        word == "[name]"
        or mentions.names.is_own_word(word)
        or (
            word not in lists.common_given
            and word not in lists.common_family
            and _is_near(word, own.parts)
        )
        for word in words
    ]
    if len(words) == 1 or not any(matches) or not own.is_full:
        return any(matches)
    if not matches[0] and words[0] in lists.given and words[0][0] not in own.initials:
        return False
    if not matches[0] and words[0] in lists.common_given:
        return False
    return any(matches[1:]) or words[-1] in lists.common_given


def _is_near(word: str, parts: frozenset[str]) -> bool:
    return 3 < len(word) < 40 and bool(get_close_matches(word, parts, 1, 0.8))


def _is_relative(mentions: Mentions, mention: Mention, role: str) -> bool:
    """As in "his wife, Mrs. Doe", who shares the subject's name."""
    own = mentions.names.own_name.parts
    is_whole = len(own.intersection(mentions.parts(mention))) > 1
    return role in english.RELATIVES and not is_whole


def _people(mentions: Mentions, is_own: list[bool]) -> list[int]:
    """A label for each mention, equal where they mean one person, and -1 for the subject's own."""
    tokens = mentions.tokens
    names = [
        [p for p in mentions.parts(m) if len(p) > 1] or mentions.parts(m) for m in mentions.sure
    ]
    labels: dict[tuple[str, ...], int] = {}
    bearers: dict[str, int] = {}  # the latest person with each word in a full name, else the first
    for name, own in zip(names, is_own, strict=True):
        if len(name) > 1 and not own:
            label = labels.setdefault((name[0], name[-1]), len(labels))
            for word in (*name, name[-1][0]):
                bearers.setdefault(word, label)
    for name, own in zip(names, is_own, strict=True):
        if len(name) == 1 and len(name[0]) > 1 and not own and name[0] not in bearers:
            bearers[name[0]] = labels.setdefault((name[0],), len(labels))
            bearers.setdefault(name[0][0], bearers[name[0]])
    people: list[int] = []
    sexes: dict[int, str] = {}
    for mention, name, own in zip(mentions.sure, names, is_own, strict=True):
        if own:
            label = -1
        elif len(name) > 1:
            label = labels[name[0], name[-1]]
            bearers.update(dict.fromkeys(name, label))
        elif (
            label := bearers.get(name[0], bearers.get(name[0][:-1] * name[0].endswith("s"), -2))
        ) < 0:
            label = labels.setdefault((name[0],), len(labels))
        sex = _SEXES.get(tokens.words[mention.start]) if mention.first > mention.start else None
        if sex and name != ["[name]"] and sexes.setdefault(label, sex) != sex:  # "Mr. and Mrs."
            label = labels.setdefault((str(label), sex, ""), len(labels))
        people.append(label)
    return people


def _main_person(
    mentions: Mentions, people: list[int], is_aside: list[bool], has_role: list[bool]
) -> int | None:
    """The person whom a text is mainly about. None where that is in doubt."""
    tokens, weights = mentions.tokens, Counter[int]()
    asides = Counter(person for person, aside in zip(people, is_aside, strict=True) if aside)
    for mention, person, in_role in zip(mentions.sure, people, has_role, strict=True):
        is_titled = mention.first > mention.start or tokens.stems[mention.first] == "[name]"
        weights[person] += 2 if is_titled or in_role else 1
    times = Counter(people)
    ranked = [(p, weight) for p, weight in weights.most_common() if 3 * asides[p] < times[p]]
    if not ranked or (len(ranked) > 1 and ranked[0][1] < 2 * ranked[1][1]):
        return None
    person, weight = ranked[0]
    first = mentions.sure[people.index(person)]
    if weight == times[person] and not any(  # no title, so it may be a firm or a program
        _is_talked_of(tokens, mention)
        for mention, other in zip(mentions.sure, people, strict=True)
        if other == person
    ):
        return None
    # A pronoun that comes before every name is of someone who may have none.
    is_late = not _PRONOUNS.isdisjoint(tokens.stems[: mentions.sure[0].start])
    if weight == 1 and (is_late or first != mentions.sure[0] or not _is_the_topic(mentions, first)):
        return None
    return person


def _is_talked_of(tokens: Tokens, mention: Mention) -> bool:
    """As in "Kofi is fair" and "I had Kofi", but not "homework is on Wiley"."""
    if tokens.before(mention.start) in _BEFORE_A_TOPIC:
        return True
    return titles.acts(tokens, mention.end - 1)


def _is_the_topic(mentions: Mentions, mention: Mention) -> bool:
    """Whether the one mention of a name is what its text goes on about."""
    tokens = mentions.tokens
    if not (english.PEOPLE | _DOCTORS).isdisjoint(tokens.stems[: mention.start]):
        return False
    rest = tokens.stems[mention.end :]
    if not _PRONOUNS.isdisjoint(rest) or not english.ROLES.isdisjoint(rest[:6]):
        return True
    name, lists = mentions.parts(mention), mentions.lists
    is_given = name[0] in lists.common_given or (  # a surname alone may be a firm's
        name[0] in lists.given and (len(name) > 1 or name[0] not in lists.family)
    )
    return is_given and (
        titles.acts(tokens, mention.end - 1) or tokens.opens_sentence(mention.start)
    )


def _role(tokens: Tokens, mention: Mention) -> str:
    """The noun in "nurse Kofi", "my son, Kofi" and "Kofi, the nurse"."""
    start, end = mention.start, mention.end
    before = tokens.words[start - 1]
    if before in english.PEOPLE and tokens.gaps[start] in (" ", ", ", " ("):
        is_owned = not english.DETERMINERS.isdisjoint(tokens.words[max(start - 4, 0) : start])
        is_owned |= tokens.words[start - 2].endswith("'s")
        if tokens.gaps[start] != ", " or (is_owned and tokens.gaps[end][:1] != " "):
            return "another" if tokens.before(start - 1) in _ANOTHER else before
    if tokens.gaps[end] in (", ", " (") and tokens.words[end] in english.DETERMINERS:
        nouns = [at for at in range(end + 1, end + 4) if tokens.words[at] in english.PEOPLE]
        if nouns and all(map(tokens.follows, range(end + 1, nouns[0] + 1))):
            return "another" if tokens.words[nouns[0] - 1] in _ANOTHER else tokens.words[nouns[0]]
    is_placed = tokens.after(end - 1) in ("at", "in", "from")
    return "clerk" if is_placed and not _AT_A_DESK.isdisjoint(tokens.words[end : end + 4]) else ""


def _is_compared(tokens: Tokens, mention: Mention) -> bool:
    """As in "unlike Dr. Roe", "referred me to Dr. Roe" and "take Dr. Roe instead"."""
    start = mention.start
    before, lead = tokens.before(start), tokens.words[max(start - 3, 0) : start]
    if before in _COMPARING or tokens.after(mention.end - 1) == "instead":
        return tokens.after(mention.end) != "of"
    if before in ("like", "of") and not _RESEMBLING.isdisjoint(lead):
        return True
    if " ".join(lead[-2:]) in _TURNING:  # from someone who has come up already
        return not (_PRONOUNS | _DOCTORS | _TEACHERS).isdisjoint(tokens.stems[:start])
    if before in ("to", "by", "of"):
        is_sent = ("me" in lead or before == "by") and not _SENDING.isdisjoint(lead)
        return is_sent or "instead" in lead
    return False
