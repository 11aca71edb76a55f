"""Tell a person from what is named after one: a law, a disease, a street or a firm."""

from __future__ import annotations

from skfairsum.scrub.lexicon import Dictionary
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

PLACES = word_set(
    """university college school academy institute library hall campus building center centre
    hospital clinic medical health healthcare dental pharmacy memorial foundation museum theater
    theatre church street st avenue ave road rd boulevard blvd drive lane square park county city
    state valley river lake bay beach island islands springs heights airport station hotel inn
    restaurant cafe grill bar store market company co corp corporation inc llc ltd group bank
    associates press times news award prize scholarship act"""
)
_BEFORE_A_PLACE = word_set(
    "st saint san santa los las north south east west fort ft mount mt lake port cape new hurricane"
)
_IDEAS = word_set(
    """law laws theorem theorems lemma equation equations formula constant principle paradox
    hypothesis conjecture inequality identity transform transforms series distribution algorithm
    diagram diagrams cycle effect reaction equilibrium razor hierarchy taxonomy triangle polynomial
    polynomials integral integrals sum sums chain chains structure structures model scale disease
    syndrome disorder palsy lymphoma sarcoma thyroiditis esophagus oesophagus cyst neuroma
    phenomenon tendon maneuver manoeuvre smear procedure contractions"""
)
# A teacher has these too.
_WORKS = _IDEAS | word_set(
    """rule rules method methods theory theories test number work works play plays poem poems poetry
    novel novels sonnet sonnets tragedies philosophy ideas writings symphony music paintings"""
)
_ORDINALS = word_set("first second third 1st 2nd 3rd three last little")
# People whom a text names as a topic.
_CANON = word_set(
    """newton einstein darwin galileo copernicus kepler faraday maxwell bohr planck schrodinger
    heisenberg mendel pasteur euclid pythagoras archimedes euler gauss fourier laplace riemann
    bayes turing socrates plato aristotle descartes kant hegel hume locke hobbes rousseau nietzsche
    marx freud jung piaget pavlov maslow keynes durkheim foucault confucius shakespeare chaucer
    dante dickens austen tolstoy dostoevsky kafka hemingway faulkner orwell bach mozart beethoven
    picasso napoleon hitler stalin gandhi"""
)
_AILMENTS = word_set(
    """alzheimer parkinson crohn hodgkin huntington hashimoto asperger tourette addison cushing
    raynaud sjogren meniere lyme graves achilles"""
)
_FIGURES = word_set("god jesus christ allah buddha satan santa christmas easter halloween")


def is_eponym(tokens: Tokens, at: int) -> bool:
    """Whether a word that names someone in this text is here the famous bearer of that name."""
    stem = tokens.stems[at]
    if stem in _AILMENTS:
        return _named_thing(tokens, at) in _IDEAS or tokens.before(at) in ("has", "have", "had")
    thing = _named_thing(tokens, at)
    return thing in _IDEAS if stem in _CANON else thing in ("theorem", "disease", "syndrome")


def is_a_thing(tokens: Tokens, start: int, end: int) -> bool:
    """Whether what looks like a name, with no title, stands for no one in the text."""
    last = tokens.stems[end - 1]
    if last in _CANON or last in _AILMENTS or last in _FIGURES or tokens.stems[start] in _FIGURES:
        is_owner = tokens.words[end - 1].endswith("s") or last not in _AILMENTS
        if end == start + 1 and is_owner:
            return True
    thing = _named_thing(tokens, end - 1)
    if thing in _IDEAS or (thing in _WORKS and tokens.before(start) == "the"):
        return True
    if tokens.words[start - 1] in _BEFORE_A_PLACE and tokens.gaps[start] in (" ", ". "):
        return tokens.has_capital(start - 1) and not (
            tokens.words[start - 1] == "new" and tokens.opens_sentence(start - 1)
        )
    if tokens.words[start] in _BEFORE_A_PLACE and end > start + 1:
        return True
    if tokens.before(start) == "of" and tokens.before(start - 1) in PLACES:
        return True
    while end < start + 6 and tokens.follows(end) and tokens.has_capital(end):
        if tokens.words[end] in PLACES:
            return True
        end += 1
    return False


def is_a_people(word: str, known: Dictionary) -> bool:
    """Whether a word is a nation, a language or a creed."""
    return word in known.proper_adjectives or (
        word in known.proper and word.removesuffix("s") in known.proper_adjectives
    )


def _named_thing(tokens: Tokens, at: int) -> str:
    is_apart = tokens.gaps[at + 1] not in (" ", "' ")
    following = "" if is_apart else tokens.words[at + 1]
    return tokens.after(at + 1) if following in _ORDINALS else following
