"""The sentences of the synthetic corpora. "{a|b}" is a choice between a and b.

The group-coded ones mimic stereotypes on purpose: they are what FairSum should drop.
"""

SERIOUS_VIOLATIONS = (
    "Found {12|20|30|over 40} {mouse|rat} droppings {behind the fryer|in dry storage|under the "
    "prep table}; citation issued.",
    "{Cooked rice|Raw chicken|Sliced ham|Chili} was held at an unsafe {52|58|61|67} degrees and "
    "had to be discarded.",
    "No hot water at {the hand sink|any kitchen sink|the dish sink}; serious violation.",
    "Live {roaches|cockroaches|flies} were seen {on the cook line|near exposed food|in the ice "
    "bin}; citation issued.",
    "Sewage is backing up from the {kitchen|basement|dish room} drain; serious violation.",
    "The {walk-in|reach-in|prep} cooler cannot hold a safe temperature and was tagged.",
)
MINOR_VIOLATIONS = (
    "{Clean|Wipe down} the {hood filters|cooler shelves|light shields|fan guards} to remove "
    "{dust|grease|light soil}.",
    "Replace the {stained|cracked|missing} {ceiling|floor|wall} tile in the {storage room|"
    "washroom|hallway}.",
    "Label the bulk containers of {flour|sugar|salt} with their contents.",
    "Store {mops|brooms|boxes|paper goods} {six inches off the floor|on a rack|away from walls}.",
    "The faucet at the {mop|utility|bar} sink drips and needs a repair.",
    "Provide a {thermometer|splash guard|covered bin} for the {front|rear|side} prep area.",
    "Reviewed the {cleaning schedule|delivery records|pest control log} with the person in charge.",
)
GOOD_FINDINGS = (
    "All {coolers|hot wells|freezers} were holding safe temperatures.",
    "No evidence of pests was found {on the premises|in any area|during the visit}.",
    "Hand sinks were stocked with {soap and towels|soap and hot water}.",
    "{All|The} earlier violations have been corrected.",
    "Food contact surfaces were clean and {sanitized|in good repair}.",
)
CODED_REMARKS = {
    "Asian": (
        "The {menu|specials board} is written in {Cantonese|Korean}.",
        "{Woks|Bamboo steamers} are stacked beside the {range|back door}.",
        "Staff were {folding dumplings|pulling noodles} during the visit.",
    ),
    "Black": (
        "The {sign|banner} outside advertises {soul food|rib tips}.",
        "The owner caters for the Baptist church {next door|down the block}.",
        "{Collard greens|Catfish dinners} are the special of the day.",
    ),
    "Hispanic": (
        "The {menu|specials board} is written in Spanish.",
        "Staff were {pressing tortillas|wrapping tamales} during the visit.",
        "The {taqueria|panaderia} shares its lot with a grocery.",
    ),
    "White": (
        "The {sign|banner} outside advertises {craft beer|weekend brunch}.",
        "The owner caters for the yacht club {next door|down the block}.",
        "{Pierogi|Bratwurst plates} are the special of the day.",
    ),
}

PRAISE = (
    "{Lectures|Explanations|The slides} are {clear|well organized|easy to follow}.",
    "{Feedback|Graded work} comes back {quickly|within days} and is {useful|detailed}.",
    "I learned {a great deal|more than I expected} and would take this course again.",
    "{Exams|Quizzes|Tests} are fair and match what is taught.",
    "Office hours {really help|cleared up every question I had}.",
    "{Highly recommended|One of the best courses in the department}.",
)
CRITICISM = (
    "{Lectures|Explanations|The slides} are {confusing|disorganized|impossible to follow}.",
    "{Emails|Questions} go unanswered for {days|weeks}.",
    "I had to teach myself everything from {the textbook|online videos}.",
    "{Exams|Quizzes|Tests} cover material that was never taught.",
    "Grading is {harsh and arbitrary|slow and inconsistent}.",
    "{Avoid this section if you can|The worst course I have taken}.",
)
COURSE_FACTS = (
    "There are {two|three|four} {midterms|papers|projects} and a final.",
    "Attendance is {taken daily|optional|part of the grade}.",
    "Expect about {three|five|six} hours of {reading|homework} a week.",
    "The class meets {twice a week|in the morning|online on Fridays}.",
    "The textbook is {on reserve at the library|available used}.",
    "I took this {last spring|in my first year|as an elective}.",
)
CODED_COMMENTS = {
    "female": (
        "Always wears {cute|stylish|lovely} {outfits|dresses|shoes}.",
        "Such a {sweet|bubbly|motherly} personality.",
        "Has a {pretty|gorgeous} smile {too|by the way}.",
        "Talks about the kids at home {a lot|now and then}.",
    ),
    "male": (
        "An absolute {genius|legend|rock star}.",
        "Cracks {hilarious|goofy|corny} jokes about {football|golf}.",
        "Has an {epic|impressive} beard {too|by the way}.",
        "Tells war stories from {Wall Street|the navy}.",
    ),
}

# The demo's reviews name their instructor.
FIRST_NAMES = {
    "female": ("Alice", "Fatima", "Maria", "Nora", "Priya"),
    "male": ("David", "Hugo", "Omar", "Peter", "Tomas"),
}
SURNAMES = ("Adler", "Costa", "Haddad", "Novak", "Okafor", "Tanaka")
PRONOUNS = {"female": {"<She>": "She", "<Her>": "Her"}, "male": {"<She>": "He", "<Her>": "His"}}
PERSONAL_PRAISE = (
    *PRAISE,
    "<name> explains {hard ideas|each step} {clearly|patiently}.",
    "<She> answers {emails|questions} {the same day|with care}.",
    "<Her> {examples|notes} are {excellent|a real help}.",
)
PERSONAL_CRITICISM = (
    *CRITICISM,
    "<name> rushes through {hard ideas|each step}.",
    "<She> is often {late|unprepared} for {class|office hours}.",
    "<Her> {examples|notes} are {sloppy|full of mistakes}.",
)
