"""Classes of everyday English words, which tell what a neighbouring word is doing."""

from __future__ import annotations

from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set(
    "this that these those my your our their his her its some any no each another such both"
)
PREPOSITIONS = word_set(
    """to for as at in on of off up down out about with without by from into over before after
    during since until through via around along near above across under against toward towards
    among between like than vs per upon despite"""
)
CONJUNCTIONS = word_set(
    """and or but so if because cause cuz bc though although when whenever while unless whether
    what whatever why how where who which nor plus"""
)
AUXILIARIES = word_set(
    """is isn't isnt are aren't was wasn't were weren't be been will won't would wouldn't can can't
    cant cannot could couldn't should must may might has hasn't have had do don't dont does doesn't
    doesnt did didn't didnt"""
)
PRONOUNS = word_set(
    """i me you u we us they them he she him it i'm i've i'd i'll you'll you're you've he's she's
    hes shes he'll she'll it's that's there's anything something everything nothing anyone everyone
    someone im ive myself yourself himself herself"""
)
ADVERBS = word_set(
    """not again anymore ever never always too then once twice now here there enough yet either
    just even also still already often sometimes anytime anyway anyways instead rather soon sooner
    later earlier away forever alot please whatsoever however otherwise right"""
)
# These are hardly ever nouns.
VERBS = word_set(
    """know knows knew teach teaches taught speak speaks say says said explain explains tell tells
    told make makes made give gives gave take takes took get gets got go goes went come comes came
    see seem seems feel think thinks understand ask stay retire ramble drone read write want wants
    being having cares loves helps keeps kept lets tries expects wears wore rocks sucks"""
)
GRAMMAR = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | PRONOUNS | ADVERBS
DEGREES = word_set(
    "very really super pretty extremely incredibly genuinely truly too so more most less quite how"
)
TRAITS = word_set(
    """nice great good cool funny smart sweet kind friendly awesome amazing wonderful excellent
    fantastic brilliant intelligent interesting hilarious helpful caring lovely pleasant decent fair
    honest polite reasonable fun knowledgeable patient generous gentle quiet calm strange weird odd
    rude mean arrogant angry difficult terrible horrible awful bad boring lazy"""
)
COPULAS = word_set("is was seems 's he's she's hes shes")
TIMES = word_set(
    """semester semesters term terms quarter year years week weeks day days time times month
    fall spring summer winter night morning"""
)
ROLES = word_set(
    """professor prof teacher instructor lecturer doctor tutor ta advisor adviser coach manager
    owner supervisor boss employee colleague candidate applicant client patient"""
)
RELATIVES = word_set(
    """wife husband spouse partner son daughter child baby mother father mom mum dad brother sister
    aunt uncle cousin niece nephew grandson granddaughter boyfriend girlfriend fiance fiancee
    grandmother grandfather grandma grandpa grandchild parent stepson stepdaughter toddler"""
)
# A name may follow these.
PEOPLE = (ROLES | RELATIVES) - {"baby"} | word_set(
    """nurse receptionist assistant secretary hygienist technician tech therapist pharmacist worker
    caseworker carer caregiver counselor counsellor aide midwife doc physician surgeon dentist
    practitioner pa np rn clerk grader dean chair director principal student classmate friend
    roommate neighbor neighbour coworker inspector officer agent waiter waitress server chef lawyer
    attorney judge president senator governor mayor minister spokesman spokeswoman captain sergeant
    lieutenant colonel reverend pastor rabbi imam"""
)
EVERYDAY = GRAMMAR | VERBS | DEGREES | TRAITS | TIMES | DATES
EVERYDAY |= word_set("class classes lectures exams tests all one lots every")
# Given names and surnames that are also words.
NAMES_THAT_ARE_WORDS = word_set(
    """amber angel april art ash august autumn baker ball bank banks barber bass bath beach bean
    bear bell berry best bill bird bishop black block blue blunt bob bond book books booth born
    bow box brand brave brewer bridge bridges bright brook brooks brown buck bull burn burns bush
    butcher butler camp cane card carpenter carrier case cash castle chance chase cherry child
    chin chip christian chuck church clay clear cliff close coffee cook cotton crane cross
    crystal curry daily daisy dark dawn day dean dear deep dick dill dish don door dot drew duke
    early earnest east easy english fair faith fall farmer fast field fields fine fish fisher flood
    flowers ford forest foster fox frank free french fresh friend frost fry gates gene german glass
    gold golden good grace grade grant graves gray green grey grill hall ham hand hang hard hardy
    harsh hay head heart high hill holder hood hook hope horn house hung hunt hunter iris ivy jack
    jade jolly joy judge june justice keen key keys kitchen knight lamb lane large law lawless lead
    light link little lock long lord love low lucky luck main major march mark marks marsh mason
    master max may means mercy merry miles mill mills min money moody moon moss new nice nick noble
    north page pain painter paper park parks pass pat patience peace pearl penny pepper person
    pierce ping pool poor pope porter post power powers price pride prior quick race rain ray read
    reader reading reed rice rich rider right ring river rivers rob rock roll rose rule rush rust
    rusty sage salt sand sandy savage self sharp shepherd short silver simple sing singer skill sky
    slow small smart snow song speed spring staff stark steel stern still stock stone storm story
    strange street strong sue summer summers sun sunny sweet swift tan test tough true
    trust unknown van wade wait walker wall walls ward waters weaver weeks well wells west white
    wild will win winter winters wise wolf wood woods word work worth young
    an can do he so to you ever more back call son man king prince queen guy"""
)
# What a dictionary of inflections lacks.
UNINFLECTED = word_set(
    """mine ours yours theirs whom whose whoever whichever wherever whereas ourselves yourselves
    themselves themself itself anybody everybody somebody nobody none neither hers few several
    many much other others else shall ought am onto within throughout beside besides beyond below
    beneath behind except unlike till amid amongst versus whilst albeit yes oh hello hi hey bye
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
    thousand million aren't weren't haven't hadn't shouldn't we're they're we've they've we'll
    they'll he'd she'd we'd you'd they'd let's what's who's here's ain't"""
)
INFORMAL = word_set(
    """ok okay lol lmao omg btw imo fyi tbh idk asap etc aka ie eg ugh wow yay yeah yep yup nope nah
    haha hmm um uh ah aw eh meh ya yo ur tho thru til gonna wanna gotta kinda sorta dunno thats
    theres whats youre theyre youll wasnt werent hasnt havent wouldnt couldnt shouldnt arent aint
    prof profs ta tas hw gpa info bio chem calc psych econ stats math maths intro undergrad grad
    prereq eval evals ppl plz pls thx fav fave def uber esp min mins hr hrs pm online"""
)
NEW_NOUNS = word_set(
    """lab labs email emails website internet powerpoint powerpoints midterm midterms app apps blog
    doc docs meds covid homeworks"""
)
# Past participles that neither end in "ed" nor are spelled like their infinitive.
PARTICIPLES = word_set(
    """been had got gotten done gone made seen taken given written spoken known shown told said
    taught thought brought bought caught sought fought found left lost kept felt met sent spent
    built heard held led paid sold stood understood won begun broken chosen driven eaten fallen
    flown forgotten forgiven grown hidden risen stolen thrown worn drawn dealt meant slept sat
    lent sworn beaten blown torn withdrawn misunderstood"""
)
_OF_FREQUENCY = word_set("always never also just often sometimes still even")
_INFINITIVES_IN_ED = word_set("need feed speed proceed succeed exceed bleed breed heed shed embed")
_NOUNS_IN_LY = word_set("family reply belly ally assembly supply")


def is_adverb(word: str) -> bool:
    """Whether a word is one that may stand before a verb or an adjective."""
    return word in _OF_FREQUENCY or (word.endswith("ly") and word not in _NOUNS_IN_LY)


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and word not in _INFINITIVES_IN_ED)
