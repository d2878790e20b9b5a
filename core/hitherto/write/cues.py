"""The English phrases that show what a clause does: lead in, ask, order, instruct for good or suppose."""

import re

from hitherto.write.tense import IRREGULAR_PAST, PAST_VERB

AUXILIARY = r"is|are|was|were|am|do|does|did|can|could|would|should|will|shall|may|might|has|have"
FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|ive|my|me|we|our|us)\b")
# The start of a new clause about the user or theirs.
OWN_SUBJECT = (
    r"i\b|im\b|ive\b|we\b|"
    rf"(?:my|our)(?: [\w'-]+){{1,4}}? (?:{AUXILIARY}|just|now|lives|works|loves|{PAST_VERB})\b"
)
HAS_VERB = re.compile(
    rf"(?i)\b(?:i|im|ive|we)\b|'(?:m|re|ve|ll)\b|\b(?:it|that|he|she|name)'s|\b(?:{AUXILIARY}|{PAST_VERB}|"
    r"lives|works|loves|likes|hates|plays|uses|runs|takes|starts|turns|keeps|needs|wants)\b"
)

_ASIDE = (
    r"by the way|btw|fyi|for (?:context|reference|the record|what it's worth)|incidentally|"
    r"(?:just )?so you know|(?:on a |as a )?(?:side|different|related|separate) note|"
    r"(?:quick |an |life )?update(?=[:,])|(?:good|big|bad) news(?=[:,!])|"
    r"(?:please )?(?:remember|note|keep in mind|bear in mind|don't forget)"
    r"(?: that| when|:|(?=,? (?:i|my|we|our)\b))|"
    r"i (?:just )?(?:forgot|wanted|want|meant) to (?:mention|say|add|share|tell you|let you know)(?: that)?|"
    r"(?:i should|did i) (?:mention|add|say|tell you)(?: that)?|"
    r"(?:do |can |could )?you (?:remember|recall) (?:that|when|how)(?= (?:i|my|we)\b)"
)
_FILLER = (
    r"oh|ah|ok|okay|well|so|and|but|also|plus|anyway|anyways|actually|honestly|basically|yes|yeah|yep|hi|hey|"
    r"hello|ugh|wow|hmm+|um+|lol|haha|however|besides|though|although|because|unfortunately|luckily|sadly|"
    r"tbh|guess what|(?:thanks|thank you|sorry|great|cool|nice|perfect|sure|right|look|no|you know)(?=[,!:])|"
    r"speaking of [^,]{1,50}(?=,)|as (?:you know|i (?:said|mentioned)(?: before| earlier)?)|"
    r"i (?:just )?(?:reali[sz]ed|remembered|remember|noticed|found out)(?: that|(?= (?:i|my|we)\b))"
)
LEAD_IN = rf"(?:(?:{_ASIDE}|{_FILLER})(?:(?<=:)|(?![\w'-]))[\s,:!.–—-]*)+"
ASIDE = rf"\b(?:{_ASIDE})"
TAIL = re.compile(
    r"(?i)(?:,? (?:by the way|btw|fyi|lol|haha|tbh)"
    r"|, (?:thanks|though|right|you know|actually|please|remember|if that (?:helps|matters))"
    # "..., and it's been great", "... - it's crazy how time flies".
    r"|(?:, which|(?:,? and|,| [-–]) (?:it|that|i))(?:'s|'m| am| is| was| has)(?: been)?"
    r"(?: working out| going)?(?: \w+ly| so| pretty| an?)? (?:good|great|nice|fun|amazing|awesome|exciting|"
    r"fantastic|cool|crazy|well|happy|pleased|thrilled)"
    r"(?: so far| experience| (?:with |about )?(?:it|that|how [a-z ]{1,40}))?"
    r")[.!?]{0,5}$"
)

_WANTED = r"help|advice|tips|ideas|suggestions|recommendations|information|recipes|inspiration|ways"
ASKS = (
    rf"(?:what|which|who|where|why|how)(?:'?s)?\b|when(?:'s| (?:{AUXILIARY}))\b|"
    rf"(?:got )?any (?:(?:\w+ )?(?:{_WANTED})|(?!time)(?=.*\?))|"
    rf"(?:{AUXILIARY})(?:n'?t)? (?:i|you|u|we|he|she|it|they|there|my|this|that|these|those|anyone)\b|"
    r"(?:is|are|does|do|can|should|will|would) (?=[^,]*\?)|thoughts\b|(?:was |am )?wondering\b|"
    r"i(?:'m| am| was|'ve been)? (?:\w+ly |also |just )?"
    r"(?:wonder\w*|curious|(?:hoping|wanted) (?:you|to ask))\b|"
    r"i(?:'d| would)? (?:really |also |just )?(?:like|love|want|need|appreciate|could use) "
    rf"(?:you\b|to (?:know|hear|ask|find out)|(?:some |your |a few |any |more )?(?:{_WANTED}))|"
    rf"i(?:'m| am) (?:also |just )?looking for (?:some |a few |more )?(?:\w+ )?(?:{_WANTED})"
)
ORDERS = (
    r"(?:please|pls|let me|let's|lets|write|give|tell|show|make|list|explain|describe|find|create|generate|"
    r"help|suggest|recommend|add|remove|fix|translate|summari[sz]e|rewrite|convert|calculate|compare|draft|"
    r"remind|check|send|try|go|provide|come up|look up|compose|implement|refactor|delete|cancel|continue|"
    r"identify|extract|classify|solve|proofread|forget|predict|given|choose|paraphrase)\b(?! (?:is|are|of)\b)"
)
REQUEST = re.compile(rf"(?i){ASKS}|{ORDERS}|(?:is|are|does|could|should) (?!not\b|be\b)")
STANDING = re.compile(
    r"(?i)\b(?:always|never|from (?:now|here) on|going forward|in (?:the )?future|by default|whenever|"
    r"(?:every|each|any) ?time|unless i|until i say|in (?:all|every|any)|for (?:any|all)|stop \w+ing|"
    r"(?:don't|do not)\b.*\bever|the default|a habit|standing (?:instruction|rule))\b"
)
_OF_THE_MOMENT = (
    rf"{AUXILIARY}|{PAST_VERB}|must|just|think|thought|guess|believe|suppose|reckon|bet|hope|wish|mean|know|knew|"
    r"see|hear|feel|get|understand|agree|disagree|doubt|wonder|expect|suspect|want|wanna|gotta|need|ask|"
    r"request|demand|like|love|hate|miss|care|mind|appreciate|thank|apologi[sz]e|promise|swear|say|try|seem|"
    r"assume|require|forget|remember|give|don|dont|never|really|also|still|\w+ly|\w+ing"
)
# What the user does, in the simple present and with nothing that points at the conversation: "I snore".
HABIT = re.compile(
    r"(?i)(?:i|we) (?:(?:also|still|often|usually|mostly|sometimes|never|don'?t|do not|\w+ly) )*"
    rf"(?!(?:{_OF_THE_MOMENT})\b)[a-z]+"
    r"(?: (?!(?:you|your|it|this|that|these|those|here|today|tonight|now|but|when|if)\b)[\w'-]+){0,8}$"
)
UNREAL = re.compile(
    r"(?i)(?:what if|even if|if only|i wish|maybe|perhaps)\b|"
    rf"if (?:i|we|my \w+)(?:'d| (?:ever|{IRREGULAR_PAST}|\w+ed))\b|if\b.*(?:\bwould\b|'d\b)"
)
# An errand of the moment, or a reaction to the assistant's last suggestion.
FLEETING = re.compile(
    r"(?i)(?:i think |i guess )?i(?:'ll| will| might) (?:\w+ly |also |just )?"
    r"(?:try|check|look|give|go with|keep|consider|make sure|start with|take a look|let you)\b\D*$"
    r"|i(?:'ll| will) be (?:right )?back\b|(?:i'?m|i am|we're|we are) (?:all |almost )?out of\b"
    r"|(?:i'?m|i am) (?:looking for|searching for|trying to find) "
    r"(?!.*\b(?:job|role|work|position|flat|apartment|house|home|school|therapist|partner)\b)"
    r"|.*\bthan you\b|i said\b|(?:the|my) (?:main )?(?:character|protagonist|villain|hero|heroine|narrator)\b"
    r"|i have (?:an?|this|two|some) (?:\w+ )?"
    r"(?:list|dict|array|string|function|dataframe|column|query|loop)s?\b"
)
TAKES_BACK = re.compile(
    r"(?i)\W*(?:(?:no|nah|lol|haha|i'?m|i was),? )?(?:(?:just |only )?(?:kidding|joking)|jk)\b\W*"
)
# The sentences before such a question are a sum's, not the user's.
WORD_PROBLEM = re.compile(
    r"(?i)how many\b.{0,60}\b(?:left|altogether|remain|(?:does|did|will) s?he have)\?"
    r"|what(?:'s| is) the probability"
)
