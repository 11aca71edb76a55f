"""Keep people apart where only "he" and "she" did.

A plain "they" is safe where nobody else is near whom it could mean. Beside a person of the other
gender, a pronoun gets its person's stand-in, or a mask that claims nothing. Beside a group it
becomes the role, or is marked as singular.
"""

from collections.abc import Iterator, Sequence

from skfairsum.scrub import english, gendered, nouns
from skfairsum.scrub.entities import Cast, Entity
from skfairsum.scrub.pronouns import is_paired
from skfairsum.scrub.scene import FARTHEST, WORDS, Scene, between, noun_gender, paragraphs
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

SINGULAR = " [singular]"
_MEN, _WOMEN = word_set("he hes him his"), word_set("she shes her hers")
_PLURALS = word_set("they theyre them their")
_VAGUE = word_set("man woman")
_SEXED = english.RELATIVES.intersection(gendered.NOUNS) | _VAGUE | word_set("boy girl male female")
_OPENERS = WORDS.openers | {""}
_NEAR = 25  # words from a noun to its pronoun, as a rule


def _is_a_group(written: str) -> bool:
    """As in "nurses", "auditors" and "the panel"."""
    word = written.lower()
    is_listed = word in WORDS.groups or word in gendered.GROUPS
    return is_listed or (word.endswith("s") and nouns.is_a_person(word[:-1]))


TRIGGERS = (_MEN, _WOMEN, _PLURALS, _SEXED, _is_a_group, WORDS.human_verbs, nouns.is_a_person)


def may_blur(tokens: Tokens) -> bool:
    """Whether a text that names nobody can have any `referents`."""
    fired = tokens.fired
    if (_MEN in fired) == (_WOMEN in fired):
        return _MEN in fired
    has_plurals = _is_a_group in fired or _PLURALS in fired or WORDS.human_verbs in fired
    return _SEXED in fired or (has_plurals and bool(_crowds(tokens, False)))


def referents(tokens: Tokens, cast: Cast, taken: set[int]) -> dict[int, Entity | str]:
    """For each pronoun that cannot be a plain "they", its person, its mask's letter or `SINGULAR`.

    `taken` are the places of words within names and foreign sentences.
    """
    men, women = tokens.places(_MEN), tokens.places(_WOMEN)
    pronouns = {at: "m" if tokens.stems[at] in _MEN else "f" for at in sorted([*men, *women])}
    for at in [at for at in pronouns if at in taken or (men and women and is_paired(tokens, at))]:
        del pronouns[at]
    if not pronouns:
        return {}
    scene, found = Scene(tokens, cast, pronouns, taken), dict[int, Entity | str]()
    crowds = sorted({*_crowds(tokens, bool(cast.name.parts)), *_couples(scene)} - taken)
    lettered: dict[str, set[Entity]] = {}
    for words in paragraphs(tokens):
        if not (own := between(scene.places, words.start, words.stop)):
            continue
        # A letter's paragraph goes on from the last, but the next line of a file is another review.
        start = words.start - _NEAR * ("\n\n" in tokens.gaps[words.start])
        has_both = _has_both_genders(scene, start, own)
        for at in own:
            since = max(start, at - FARTHEST)
            if has_both and not _is_bound(scene, at) and _is_blurred(scene, at, since):
                found[at] = scene.person(at) or _letter(scene, at, lettered)
            elif _is_crowded(scene, at, between(crowds, since, at)):
                is_subject = cast.has_subject and scene.person(at) is cast.subject
                found[at] = cast.subject if is_subject else SINGULAR
    return found


def _letter(scene: Scene, at: int, lettered: dict[str, set[Entity]]) -> str:
    """One for each gender. It is read as the person whom it first meant, so it says if in doubt."""
    gender, people = scene.pronouns[at], scene.candidates[at]
    is_doubtful = gender in lettered and (scene.is_another(at) or not people <= lettered[gender])
    lettered.setdefault(gender, people)
    return "AB"[[*lettered].index(gender)] + " or another" * is_doubtful


def _crowds(tokens: Tokens, is_strict: bool) -> list[int]:
    """The groups and the plural pronouns that a singular "they" could be confused with."""
    found = []
    for at in tokens.places(_is_a_group):
        # "The team", and the "students" of every review, count only if they act or are told.
        is_told = tokens.after(at + (tokens.after(at) == "that")) in WORDS.subjects
        is_acting = tokens.before(at - (tokens.before(at) in WORDS.leads)) in _OPENERS
        word = tokens.words[at]
        is_plural = word.endswith("s") or word in ("people", "children") or word in gendered.GROUPS
        if is_told or is_acting or (is_plural and (is_strict or word not in WORDS.public)):
            found.append(at)
    for at in tokens.places(WORDS.human_verbs):
        noun = tokens.before(at)
        is_plural = noun.endswith("s") and not noun.endswith(("ss", "'s", "us"))
        if is_plural and noun not in english.EVERYDAY and noun not in WORDS.public:
            found.append(at - 1)
    for at in tokens.places(_PLURALS):
        is_company = tokens.words[at] == "them" and tokens.before(at) in ("between", "with")
        if is_strict or is_company or tokens.stems[at].startswith("they"):
            found.append(at)
    return found


def _couples(scene: Scene) -> Iterator[int]:
    """The second person in "Ana and Omar" and in "my son and the cashier"."""
    tokens, named = scene.tokens, scene.named
    for last in [*(words[-1] for words, _ in named.values()), *tokens.places(_SEXED)]:
        if tokens.words[last + 1] == "and":
            other = last + 2 + (tokens.words[last + 2] in english.DETERMINERS)
            if other in named or nouns.is_a_person(tokens.words[other]):
                yield named[other][0].stop if other in named else other


def _is_crowded(scene: Scene, at: int, crowds: Sequence[int]) -> bool:
    """Whether a group is in a pronoun's sentence, or in the one before and nobody acts between."""
    has_name = bool(scene.cast.name.parts)
    if has_name and between(scene.tokens.places(_PLURALS), at, scene.sentence(at, 1)):
        return True
    if not crowds or crowds[-1] < scene.sentence(at, -1):
        return False
    if crowds[-1] >= scene.sentence(at):
        return True
    before = between(scene.everyone, scene.sentence(at), at)
    return not scene.has_owner(before) and (scene.is_subject(at) or has_name)


def _has_both_genders(scene: Scene, start: int, pronouns: Sequence[int]) -> bool:
    """Whether the paragraph of these pronouns has anyone but of the text's main gender."""
    main, end = scene.main, pronouns[-1]
    if scene.genders != {main} and {scene.pronouns[at] for at in pronouns} != {main}:
        return True
    for at in between(scene.names, start, end):
        if scene.named[at][1].gender not in ("", main) and (scene.is_mixed or _meets(scene, at)):
            return True
    sexed = {*between(scene.tokens.places(_SEXED), start, end)} - scene.taken
    others = (at for at in sexed if noun_gender(scene.tokens.stems[at]) not in ("", main))
    return any(_is_a_rival(scene, at) for at in others)


def _meets(scene: Scene, at: int) -> bool:
    """As in "Tom Roe hit her" and "Tom met the nurse. She left", which have two people."""
    tokens, name = scene.tokens, scene.named[at][0]
    later = between(scene.places, name.stop, name.stop + _NEAR)
    if not (later and scene.acts(at)) or tokens.after(name[-1]) in ("is", "was"):
        return False
    is_object = len(name) > 1 and tokens.after(name.stop) in gendered.OBJECT_OR_POSSESSIVE
    met = between(scene.everyone, name.stop, later[0])
    return is_object or any(n not in scene.named for n in met)


def _is_a_rival(scene: Scene, noun: int) -> bool:
    """As in "My mother came. He was rude", but not "My mother thanked him"."""
    tokens, has_name = scene.tokens, bool(scene.cast.name.parts)
    later, end = between(scene.places, noun, noun + _NEAR), scene.sentence(noun, 1)
    # Nor in "When his wife left, he wept", which goes on about him.
    is_owned = noun - 1 in scene.pronouns and not has_name
    if not any(at >= end or not (is_owned or scene.is_object(at)) for at in later):
        return False
    # With no name to go by, "the man" may be the very person whom the pronoun means.
    leads = ("a",) if tokens.stems[noun] in _VAGUE else english.DETERMINERS
    is_generic = tokens.after(noun) in ("can", "could", "should", "would", "must", "named")
    is_new = tokens.before(noun) in leads and scene.acts(noun) and not is_generic
    return (is_new or has_name) and nouns.is_someone(tokens, noun)


def _is_bound(scene: Scene, at: int) -> bool:
    """As in "Ana says she is" and "He took his bag", whose sentence has nobody else so far."""
    gender = scene.pronouns[at]
    if at == scene.everyone[0] and gender == scene.cast.name.gender:
        # A text's first "they" is read as its subject, unless its sentence has a second.
        return not between(scene.places, at + 1, scene.sentence(at, 1))
    others = between(scene.everyone, max(at - _NEAR, scene.sentence(at)), at)
    are_alike = {*map(scene.gender_at, others)} == {gender}
    return are_alike and scene.has_owner(others) and not scene.is_object(at)


def _is_blurred(scene: Scene, at: int, start: int) -> bool:
    """Whether the other gender is in its sentence, the two before, or the last that shows any."""
    shown = [n for n in between(scene.everyone, start, at) if scene.gender_at(n)]
    earlier = between(shown, start, scene.sentence(at))
    first = min(scene.sentence(earlier[-1]), scene.sentence(at, -2)) if earlier else start
    later = between(scene.places, at, min(scene.sentence(at, 1), at + FARTHEST))
    main = scene.known_genders.get(scene.cast.subject, scene.main)
    return {*map(scene.gender_at, (*between(shown, first, at), *later))} != {main}
