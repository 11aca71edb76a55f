"""The English words that the scrubber knows, each with its neutral stand-in."""

from __future__ import annotations

# "This person" takes the verb forms of "he" and "she", so the rest of the sentence still agrees.
PERSON = "this person"

# "Her" is both "him" and "his", so all four get one stand-in, chosen by the next word alone.
OBJECT_OR_POSSESSIVE = frozenset(("him", "his", "her", "hers"))
TITLES = frozenset(("mr", "mrs", "ms", "mx", "miss", "mister", "sir", "madam", "madame", "dame"))
PROFESSIONAL_TITLES = frozenset(("dr", "prof", "professor", "doctor"))

_STAND_INS = {
    PERSON: "he she mr mrs ms mister sir madam madame ma'am maam",
    f"{PERSON}'s": "he's she's hes shes",
    f"{PERSON} will": "he'll she'll",
    f"{PERSON} would": "he'd she'd",
    "them": "him his her hers",
    "themself": "himself herself",
    "person": "man woman lady guy gal dude gentleman gentlewoman girl boy chick bloke lad lass "
    "fella bro",
    "people": "men women ladies guys gals dudes gentlemen girls boys",
    "people's": "mens womens",
    "parent": "mother father mom dad mum mommy daddy mama momma papa",
    "parents": "mothers fathers moms dads",
    "parental": "motherly fatherly maternal paternal maternity paternity",
    "grandparent": "grandmother grandfather grandma grandpa granny grandad granddad",
    "grandparental": "grandmotherly grandfatherly",
    "spouse": "wife husband",
    "spouses": "wives husbands",
    "partner": "girlfriend boyfriend fiance fiancee fiancé fiancée",
    "child": "son daughter",
    "children": "sons daughters",
    "sibling": "brother sister",
    "siblings": "brothers sisters",
    "relative": "aunt uncle niece nephew",
    "monarch": "king queen",
    "royal": "prince princess",
    "deity": "goddess",
    # Both forms are listed, so that deleting takes both.
    "actor": "actor actress",
    "host": "host hostess",
    "hero": "hero heroine",
    "server": "waiter waitress",
    "chair": "chairman chairwoman",
    "owner": "landlord landlady",
    "officer": "policeman policewoman",
    "head teacher": "headmaster headmistress",
    "businessperson": "businessman businesswoman",
    "salesperson": "salesman saleswoman",
    "spokesperson": "spokesman spokeswoman",
    "adult": "male female",
    "adults": "males females",
}
NEUTRAL_WORDS = {word: neutral for neutral, words in _STAND_INS.items() for word in words.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# After these, "her" is an object ("ask her for help"), not a possessive ("ask her assistant").
AFTER_AN_OBJECT = _words(
    """a an the this that these those to for if and or but so as at in on of off up out about with
    without by from into over before after during since until because though although when while
    what why how where who whether again anymore ever too then than once twice now here there
    is are was were be been will would can could should has had do does did not i you we they he
    she it it's my your our their his her some any enough know unless highly personally directly
    anything something yet well either like"""
)
# "The professor" and "Best Professor Ever" name nobody.
BEFORE_A_COMMON_NOUN = _words(
    """a an the this my our best worst great good bad awesome amazing excellent favorite favourite
    nice terrible horrible wonderful fantastic awful easy tough"""
)
# "Is a very nice guy" says no more than "is very nice"; "is a family man" does.
TRAITS = _words(
    """nice great good cool funny smart sweet kind friendly awesome amazing wonderful excellent
    fantastic brilliant intelligent interesting hilarious helpful caring lovely pleasant decent fair
    honest polite reasonable fun knowledgeable patient generous gentle quiet calm strange weird odd
    rude mean arrogant angry difficult terrible horrible awful bad boring lazy"""
)
IN_A_LIST_OF_TRAITS = TRAITS | _words(
    "very really super pretty extremely incredibly genuinely truly and"
)
COPULAS = _words("is was seems 's he's she's hes shes")
