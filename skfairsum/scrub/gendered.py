"""The English words that the scrubber knows, each with its neutral stand-in."""

from __future__ import annotations

from skfairsum.text.words import word_set

# "This person" takes the verb forms of "he" and "she", so the rest of the sentence still agrees.
PERSON = "this person"

OBJECT_OR_POSSESSIVE = word_set("him his her hers")
TITLES = word_set("mr mrs ms mx miss mister sir madam madame dame")
FOREIGN_TITLES = word_set(
    """monsieur mme mlle mademoiselle docteur professeur professeure herr herrn frau doktor
    professorin señor señora señorita sr sra srta dra doña profesor profesora profe doctora signor
    signora signorina dott dottor dottoressa professore professoressa senhor senhora professora
    doutor doutora meneer mevrouw dhr mevr fru pan pani"""
)
SHORT_TITLES = word_set("mr mrs ms mx dr prof mme mlle sr sra srta dra dott dhr mevr")
PROFESSIONAL_TITLES = word_set("dr prof professor doctor")

_PRONOUNS = {
    PERSON: "he she s/he (s)he mr mrs ms mister sir madam madame ma'am maam",
    f"{PERSON}'s": "he's she's hes shes",
    f"{PERSON} will": "he'll she'll",
    f"{PERSON} would": "he'd she'd",
    "them": "him his her hers",
    "theirs": "her's",
    "themself": "himself herself hisself",
}
# Each stand-in's masculine and feminine words. A neutral word that serves as the masculine one is
# listed too.
_NOUNS = {
    "person": (
        "man guy dude gentleman boy bloke lad fella bro",
        "woman lady gal gentlewoman girl chick lass",
    ),
    "people": ("men guys dudes gentlemen boys", "women ladies gals girls"),
    "people's": ("mens", "womens"),
    "parent": ("father dad daddy papa", "mother mom mum mommy mama momma"),
    "parents": ("fathers dads", "mothers moms"),
    "parental": ("fatherly paternal paternity", "motherly maternal maternity"),
    "grandparent": ("grandfather grandpa grandad granddad", "grandmother grandma granny"),
    "grandparental": ("grandfatherly", "grandmotherly"),
    "spouse": ("husband", "wife"),
    "spouses": ("husbands", "wives"),
    "partner": ("boyfriend fiance fiancé", "girlfriend fiancee fiancée"),
    "child": ("son", "daughter"),
    "children": ("sons", "daughters"),
    "sibling": ("brother", "sister"),
    "siblings": ("brothers", "sisters"),
    "relative": ("uncle nephew", "aunt niece"),
    "monarch": ("king", "queen"),
    "royal": ("prince", "princess"),
    "deity": ("", "goddess"),
    "actor": ("actor", "actress"),
    "host": ("host", "hostess"),
    "hero": ("hero", "heroine"),
    "server": ("waiter", "waitress"),
    "chair": ("chairman", "chairwoman"),
    "owner": ("landlord", "landlady"),
    "officer": ("policeman", "policewoman"),
    "head teacher": ("headmaster", "headmistress"),
    "businessperson": ("businessman", "businesswoman"),
    "salesperson": ("salesman", "saleswoman"),
    "spokesperson": ("spokesman", "spokeswoman"),
    "adult": ("male", "female"),
    "adults": ("males", "females"),
}
# Only the mode "role" replaces these, so that the others keep their results.
_FURTHER_NOUNS = {
    "parents": ("daddies", "mums mommies mamas"),
    "parenthood": ("fatherhood", "motherhood"),
    "stepparent": ("stepfather stepdad", "stepmother stepmom stepmum"),
    "stepchild": ("stepson", "stepdaughter"),
    "stepsibling": ("stepbrother", "stepsister"),
    "godparent": ("godfather", "godmother"),
    "grandparent": ("gramps", "nana"),
    "grandparents": ("grandfathers grandpas", "grandmothers grandmas"),
    "grandchild": ("grandson", "granddaughter"),
    "grandchildren": ("grandsons", "granddaughters"),
    "relative": ("", "auntie aunty"),
    "relatives": ("uncles nephews", "aunts nieces"),
    "spouse": ("hubby", "wifey"),
    "partners": ("boyfriends", "girlfriends"),
    "surviving spouse": ("widower", "widow"),
    "homemaker": ("househusband", "housewife"),
    "actors": ("", "actresses"),
    "servers": ("waiters", "waitresses"),
    "flight attendant": ("", "stewardess"),
    "chairs": ("chairmen", "chairwomen"),
    "officers": ("policemen", "policewomen"),
    "firefighter": ("fireman", "firewoman"),
    "firefighters": ("firemen", "firewomen"),
    "supervisor": ("foreman", "forewoman"),
    "mail carrier": ("mailman postman", "mailwoman postwoman"),
    "bartender": ("barman", "barmaid"),
    "legislator": ("congressman", "congresswoman"),
    "businesspeople": ("businessmen", "businesswomen"),
    "salespeople": ("salesmen", "saleswomen"),
    "salesperson": ("", "saleslady"),
    "person": ("gent", ""),
    "graduate": ("alumnus", "alumna"),
    "pupil": ("schoolboy", "schoolgirl"),
}
# Each noun's stand-in, and whether it is feminine.
NOUNS = {
    word: (neutral, is_feminine)
    for neutral, both in (*_NOUNS.items(), *_FURTHER_NOUNS.items())
    for is_feminine, words in zip((False, True), both, strict=True)
    for word in words.split()
}
NEUTRAL_WORDS = {word: neutral for neutral, words in _PRONOUNS.items() for word in words.split()}
PRONOUNS = frozenset(NEUTRAL_WORDS) - TITLES - {"ma'am", "maam"}
NEUTRAL_WORDS |= {w: neutral for neutral, both in _NOUNS.items() for w in " ".join(both).split()}
ROLE_WORDS = NEUTRAL_WORDS | {word: neutral for word, (neutral, _) in NOUNS.items()}
# These are said of anyone.
UNMARKED = frozenset(word for word, (neutral, _) in NOUNS.items() if word == neutral)
# These hint at a gender, and no neutral word means the same.
UNREPLACED = word_set(
    """feminine masculine femininity masculinity manly womanly girly girlish boyish ladylike
    gentlemanly macho tomboy diva matronly sisterly brotherly bride groom bachelorette nun nuns monk
    priestess ballerina sorority fraternity bitch witch hag beard bearded mustache moustache goatee
    menopause menopausal"""
)

SEXES = word_set("male female")
GROUPS = frozenset(w for w, (kind, _) in NOUNS.items() if kind in ("people", "people's", "adults"))
# "Mother and father" is "parents".
PAIRS = {
    "parent": "parents",
    "grandparent": "grandparents",
    "child": "children",
    "children": "children",
    "sibling": "siblings",
    "siblings": "siblings",
    "relative": "relatives",
}
# These name no person.
TERMS = word_set(
    """man-made man-hours man-hole chick-peas chick-pea chick-fil lady-bug king-size queen-size
    king-crab mother-nature mother-tongue mother-earth mother-board father-time papa-john uncle-sam
    sister-school sister-company sister-hospital sister-store sister-city queen-bed king-bed
    queen-bee man-power host-of boy-scout girl-scout"""
)
