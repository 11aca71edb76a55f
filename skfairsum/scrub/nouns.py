"""What a gendered noun is doing: describing the person, or telling how others are treated."""

import re
from collections.abc import Sequence

from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.tokens import Tokens

_WORDS = english.word_classes("nouns")
_SENTENCE_END = re.compile(r"[.!?\n|]")
_CLAUSE_END = re.compile(
    r" *(?:[.!?;\n]|$)|,? +but\b|(?P<and> +and\b)|(?P<comma>, *(?!who)[a-z])", re.IGNORECASE
)
_IN_A_LIST_OF_TRAITS = english.TRAITS | _WORDS.intensifiers | {"and"}
PERSONS = english.PEOPLE | gendered.NOUNS.keys() - gendered.GROUPS | _WORDS.persons
_LONGEST_PHRASE, _LONGEST_SENTENCE = 5, 60


def letters(tokens: Tokens, places: Sequence[int]) -> dict[int, str]:
    """What keeps two people apart in "The mother agrees. The father does not"."""
    found, senses = {}, dict[str, list[object]]()
    for at in places if len(places) > 1 else ():
        word = tokens.stems[at]
        neutral, is_feminine = gendered.NOUNS.get(word, ("", False))
        if is_a_person(neutral) and is_someone(tokens, at):
            sense = word if neutral == "relative" else is_feminine  # an uncle is no nephew
            alike = senses.setdefault(neutral, [])
            alike += [sense] * (sense not in alike)
            found[at] = alike, "CDEFGH"[alike.index(sense)]
    return {at: f" [{letter}]" for at, (alike, letter) in found.items() if len(alike) > 1}


def _is_contrasted(tokens: Tokens, at: int) -> bool:
    """Whether a noun's sentence has its counterpart too: "mothers, but not fathers"."""
    neutral, is_feminine = gendered.NOUNS[tokens.stems[at]]
    for other in range(max(at - _LONGEST_SENTENCE, 0), min(at + _LONGEST_SENTENCE, tokens.count)):
        if gendered.NOUNS.get(tokens.stems[other]) == (neutral, not is_feminine):
            start, end = sorted((tokens.starts[at], tokens.starts[other]))
            if not _SENTENCE_END.search(tokens.text, start, end):
                return True
    return False


def is_a_person(written: str) -> bool:
    """Whether a noun can stand for one person, as "nurse", "intruder" and "florist" do."""
    word, known = written.lower().removesuffix("'s"), lexicon.dictionary()
    is_adjective = word in known.adjectives and word not in known.nouns
    if word in PERSONS or word in _WORDS.no_doers or is_adjective or word in known.verbs:
        return word in PERSONS
    if len(word) > 5 and word.endswith(("er", "or")) and word not in english.EVERYDAY:
        return not known.verbs.keys().isdisjoint((word[:-3], word[:-2], f"{word[:-2]}e"))
    return len(word) > 6 and word.endswith(("ist", "ian", "ant", "ee", "man"))


def is_someone(tokens: Tokens, at: int) -> bool:
    """False for a gendered noun that brings nobody in: "a great guy", "oh boy" or "man-made"."""
    if tokens.stems[at] not in gendered.NOUNS:
        return True
    is_of_anyone = gendered.NOUNS[tokens.stems[at]][0] in ("person", "adult")
    is_remark = is_of_anyone and (_describes_the_person(tokens, at) or _is_exclaimed(tokens, at))
    return not (is_remark or names_no_person(tokens, at))


def carries_meaning(tokens: Tokens, at: int) -> bool:
    """Whether a neutral word would change what is said, as in "rude to women" or "Burger King"."""
    stem, previous, following = tokens.stems[at], tokens.before(at), tokens.after(at)
    if stem not in gendered.NOUNS:
        return False
    if names_no_person(tokens, at):
        return True
    if _describes_the_person(tokens, at):
        return False
    if stem in gendered.SEXES:
        return following not in english.ROLES
    if stem in gendered.GROUPS or _is_contrasted(tokens, at):
        return True
    if gendered.NOUNS[stem][0] != "person" or previous not in ("a", "any", "every"):
        return False
    lead = tokens.before(at - 1)
    if lead in ("as", "being"):
        return tokens.words[at - 3] == "me" or tokens.words[at + 1] in _WORDS.speakers
    if (tokens.before(at - 2) if lead in ("am", "are", "not") else lead) in _WORDS.speakers:
        return True
    return lead in _WORDS.treating and following not in ("who", "that", "with", "of", "like")


def spare_words(tokens: Tokens, at: int) -> list[int]:
    """The words that can simply go, where "person" in their place would be odd or telling.

    People say "a great guy" far more often than "a great lady", so "a great person" would still
    point to a man.
    """
    word = tokens.words[at]
    if word in gendered.SEXES:
        return [at] if tokens.after(at) and tokens.after(at) not in english.GRAMMAR else []
    if word in _WORDS.exclaimed and _is_exclaimed(tokens, at):
        return [at]
    after = _CLAUSE_END.match(tokens.text, tokens.ends[at])
    is_person = gendered.NEUTRAL_WORDS.get(word) == "person"
    if not (after and is_person and tokens.before(at) in english.TRAITS):
        return []
    first = at
    while tokens.gaps[first] in (" ", ", ") and tokens.words[first - 1] in _IN_A_LIST_OF_TRAITS:
        first -= 1
    has_article = tokens.before(first) in ("a", "an")
    first -= has_article
    verb = tokens.before(first)
    # "Nice guy, but slow" is a remark; in "A nice guy and a dog came" the noun is the subject.
    may_be_subject = after["and"] or (after["comma"] and has_article)
    is_remark = tokens.opens_sentence(first) and not may_be_subject
    if is_remark or (has_article and (verb in english.COPULAS or verb.endswith("'s"))):
        return [first, at] if has_article else [at]
    return []


def idiom(tokens: Tokens, at: int) -> str | None:
    """The stand-in in "is the man", "Dude knows it", and a mistyped "this guys" or "a women"."""
    word, following = tokens.words[at], tokens.after(at)
    if word == "man" and tokens.before(at) in ("the", "da") and following in ("", "and", "but"):
        verb = tokens.before(at - 1)
        return "best" if verb in english.COPULAS or verb.endswith(("'s", "'re")) else None
    if word in ("women", "men") and {"a", "an"} & {tokens.before(at), tokens.before(at - 1)}:
        return "person" if tokens.before(at) != "few" else None
    if word in gendered.GROUPS and tokens.before(at) == "this":
        return "person's" if word.endswith("s") and following not in english.GRAMMAR else "person"
    is_subject = following in english.AUXILIARIES or following in english.VERBS
    if is_subject and gendered.NEUTRAL_WORDS.get(word) == "person" and tokens.opens_sentence(at):
        return gendered.PERSON
    return None


def _describes_the_person(tokens: Tokens, at: int) -> bool:
    """As in "this woman", "is a wise woman", "one of the best men" and "Sweet ladies"."""
    first = at
    while first > at - _LONGEST_PHRASE and (word := tokens.before(first)):
        joins_adjectives = word == "and" and first < at
        if word in english.GRAMMAR and not joins_adjectives:
            break
        first -= 1
    lead, verb = tokens.before(first), tokens.before(first - 1)
    adjectives = tokens.words[first:at]
    is_praised = any(word in english.TRAITS or word.endswith("est") for word in adjectives[-1:])
    if lead in ("the", "those") and verb == "of":
        return tokens.before(first - 2) == "one" and (bool(adjectives) or lead == "those")
    if lead in ("a", "an", "the"):
        is_mistyped = lead != "the" and tokens.words[at] in ("women", "men")
        is_remark = lead != "the" and not verb
        is_predicate = verb in english.COPULAS or verb == "such"
        return is_predicate or (is_praised and (is_mistyped or is_remark))
    if lead in _WORDS.pointing:
        is_near = not adjectives or (len(adjectives) == 1 and lead != "that")
        return is_near and not tokens.after(at).startswith("student")
    if lead in english.COPULAS:
        return not adjectives and tokens.words[at] in gendered.SEXES
    return is_praised and not lead and tokens.after(at) in ("", "and", "but", "who")


def is_the_point(tokens: Tokens, at: int) -> bool:
    """As in "as a mother herself" and "I wanted a female doctor", which say little without it."""
    if tokens.words[at] in gendered.SEXES:
        return tokens.before(at) != "this" and not _describes_the_person(tokens, at)
    is_reason = tokens.before(at) in ("a", "an") and tokens.before(at - 1) in ("as", "being")
    return is_reason and tokens.after(at) in ("herself", "himself")


def for_readers(tokens: Tokens, at: int) -> str | None:
    """The apt stand-in in "my little girl" or "a tall male", and "" in "a lady doctor"."""
    word, following, previous = tokens.words[at], tokens.after(at), tokens.before(at)
    lead = tokens.words[max(at - 7, 0) : at]
    if tokens.stems[at] in ("boy", "girl") and previous in ("baby", "little", "old", "my", "our"):
        return "" if previous == "baby" and word == tokens.stems[at] else "child"
    if tokens.stems[at] in ("boy", "girl") and previous in _WORDS.before_a_youth:
        return None if carries_meaning(tokens, at) else "youth"
    if "described" not in lead and not _WORDS.wishing.isdisjoint(lead[-3:]):
        return None  # "I want a female nurse"
    if word in ("lady", "woman", "man", "guy", "male", "female") and following in english.PEOPLE:
        return ""
    if word.removesuffix("s") not in gendered.SEXES:
        return None
    if word not in gendered.SEXES:
        is_counted = any(one.isdigit() or one in _WORDS.counts for one in lead[-2:])
        return "people" if is_counted else None
    is_noun = following in english.GRAMMAR_OR_NONE or titles.acts(tokens, at)
    has_object = tokens.after(at + 1) in english.DETERMINERS
    is_noun |= following.endswith("ing") or (has_object and following in lexicon.dictionary().verbs)
    is_noun |= following in english.VERBS or following in english.PARTICIPLES
    has_article = not english.ARTICLES.isdisjoint(lead) or "unknown" in lead
    is_compared = any(tokens.words[n] in gendered.SEXES for n in (at - 2, at + 2))
    return "person" if is_noun and has_article and not is_compared else None


def is_used_as_a_name(tokens: Tokens, at: int) -> bool:
    """As in "Mom was there" and "I took Dad"."""
    if tokens.stems[at] not in _WORDS.family_names or not tokens.has_capital(at):
        return False
    previous = tokens.before(at)
    is_led = previous in english.DETERMINERS - {"that"} or previous in english.TRAITS
    is_title = tokens.follows(at + 1) and tokens.has_capital(at + 1)
    is_headed = bool(previous) and tokens.has_capital(at - 1) and previous not in english.GRAMMAR
    is_owned = previous.endswith("'s") or tokens.after(at) in ("of", "day")
    return not (is_led or is_title or is_headed or is_owned)


def names_no_person(tokens: Tokens, at: int) -> bool:
    """As in "man-made", "50 gal", "King Lear" and "to man the desk"."""
    stem = tokens.stems[at]
    may_be_verb = tokens.words[at] == "man" and tokens.before(at) in _WORDS.before_a_verb
    if may_be_verb and tokens.after(at) in english.DETERMINERS:
        return True
    if f"{stem}-{tokens.stems[at + 1]}" in _WORDS.terms and tokens.gaps[at + 1] in (" ", "-"):
        return True
    if tokens.words[at].endswith("'s") and tokens.after(at) in _WORDS.rooms:
        return True
    if stem in ("gal", "gals"):  # gallons
        return tokens.words[at - 1].isdigit()
    if gendered.NOUNS[stem][0] not in ("monarch", "royal") or not tokens.has_capital(at):
        return False
    neighbours = [at - 1] * tokens.follows(at) + [at + 1] * tokens.follows(at + 1)
    return any(tokens.has_capital(n) and tokens.words[n] not in english.GRAMMAR for n in neighbours)


def _is_exclaimed(tokens: Tokens, at: int) -> bool:
    """As in "Man, it was hard", "oh boy" and "thank you, sir"."""
    gap, after = tokens.gaps[at], tokens.gaps[at + 1][:1]
    previous, following = tokens.before(at), tokens.after(at)
    is_thanked = previous == "you" and tokens.before(at - 1) == "thank"
    if is_thanked or previous in ("oh", "yes", "thanks"):
        return not following or following in english.GRAMMAR
    if previous == "and" and following in english.AUXILIARIES:  # "and boy was I wrong"
        is_listed = tokens.words[at - 2] in gendered.NOUNS
        return tokens.after(at + 1) in english.PRONOUNS and not is_listed
    if tokens.opens_sentence(at) or previous == "but":
        subject = tokens.after(at + 1) if following in english.AUXILIARIES else following
        return after == "," or subject in english.PRONOUNS or subject == "this"
    is_set_off = gap == ", " and after in ("", ".", "!", ",")
    return is_set_off and tokens.words[at - 1] not in english.TRAITS
