"""Cuts from a message what the user did not say in their own voice: code, pasted text and make-believe."""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"(```|~~~|\"\"\"|''').*?(?:\1|\Z)", re.DOTALL)
_OPENING_TAG = re.compile(r"<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,200})?>")
_QUOTATION = re.compile(
    r"[\"“«][^\"“”«»]{1,4000}[\"”»]"
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,600}+['’](?!\w)"
)
_NOT_PROSE = re.compile(
    r"(?: {4}|\t)(?![-*•])|\s{0,3}(?:[>$|{}\[\]]|#\w|//|/\*|"
    r"\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|at \S+\(|File \""
    r"|(?:def|class|import|const|let|var|fn|func|return|SELECT|INSERT|ERROR|WARN\w*|INFO|Traceback) (?!me\b)"
    r"|\w+ (?:WARN|ERR)|[\w.]+(?:Error|Exception)\b|[\w.\[\]]+ ?[-+:]?= ?\S)"
)
_DOCUMENT = (
    r"e-?mail|message|letter|note|text|passage|paragraph|sentence|article|essay|story|poem|review|post|tweet|"
    r"comment|transcript|conversation|draft|bio|cv|resume|description|excerpt|lyrics|script|log|output|error|"
    r"code|quote|dialogue|spam|reply|speech|example|input|question|problem|puzzle|riddle|line|caption"
)
_TEXT_WORK = (
    r"translat|proofread|summari[sz]|rewrit|rephras|reword|paraphras|edit|correct|fix|improv|polish|shorten|"
    r"continu|complet|classif|analy[sz]|extract|grade|critiqu|convert|tighten|review|check|answer|solve"
    r"|respond|reply"
)
# What comes after such a line or colon is material to work on.
_HANDS_OVER = re.compile(
    rf"(?i)^\W*(?:(?:please|pls|can you|could you|help me|now|just) )*(?:{_TEXT_WORK})(?:e|y)?\b"
    rf"|\b(?:this|these|that|following|here(?:'s| is| are)|below(?: is)?)\b[^.!?]{{0,40}}\b"
    rf"(?:{_DOCUMENT})s?\b"
    r"|\bthe (?:following|given|sentence|paragraph|passage)\b|^given\b"
    r"|\b(?:wrote|writes|said|says|sent(?: me)?|replied|texted|reads|posted|pasted?)(?: this)?\W*$"
    rf"|^\W*(?:{_DOCUMENT}|subject|from)\W*$|\b(?:sent|texted|forwarded|got|received|found) (?:me )?this\b"
)
ABOUT_ME = re.compile(r"(?i)\b(?:about (?:me|myself)|remember|keep in mind|for context)\b")
_LETTER = re.compile(r"(?m)^(?:Dear [\w .]{2,40}[,:]|(?:From|Subject|To): |-{2,} ?(?:Forwarded|Original))")
_MAKE_BELIEVE = re.compile(
    r"(?i)^\W*(?:(?:ok|okay|now|please|so|hey|just|and|but),? )*(?:(?:let'?s|can you|could you|i want you to|"
    r"i'd like you to) )?(?:pretend|imagine|suppose|assume|picture (?:this|yourself)|act (?:as|like)|"
    r"role-?\s?play|play (?:a|the) (?:game|role|part)|embrace the role|take on the role|"
    r"say (?:that )?(?:i|we|my)\b|you(?: are|'re) (?:an?|my|now) (?!\w+[.!]?$)|hypothetically|"
    r"in (?:this|my|our|the) (?:story|scene|scenario|"
    r"role-?play|game|novel)\b|for (?:the sake of argument|this (?:story|scene|role-?play|exercise)))"
    r"|\b(?:in character|let'?s (?:do a )?role-?\s?play|from the (?:perspective|point of view) of|"
    r"in the first person|i(?:'ll| will) (?:play|be) the\b.{0,40}\byou)"
)
_FOR_GOOD = re.compile(r"(?i)\bassume\b.*\b(?:whenever|by default|unless i)\b")
# Giving the assistant a trade does not make the user someone else.
_HELPERS_ROLE = re.compile(
    r"(?i)(?:please |i want you to )?(?:act as|you are|you're) (?:an?|my) (?:[\w-]+ ){0,3}(?:assistant|"
    r"expert|coach|tutor|advis[eo]r|consultant|engineer|developer|editor|"
    r"nutritionist|planner|trainer|mentor)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?…])[\"”)]?\s+|(?<=[。！？])|(?<=[a-z]{2}[?!])(?=[A-Z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|approx|incl|Sept?|Oct|Nov|Dec|Feb|Aug|e\.g|i\.e)|(?<![\w+#'])[A-HJ-Z])\.$"
)
_POINTS = re.compile(r"(?i)\b(?:this|these|following|below|here|given|the (?:sentence|paragraph|passage))\b")
_WRAPPED = re.compile(r"(?<=[^\n]{55}[a-zI,])\n(?=[a-z])")
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d\d?[.)]|#+)\s+")
QUOTED = "\ufffc"  # Stands where someone else's words were.


def own_paragraphs(message: str) -> Iterator[list[str]]:
    """The sentences that the user says as themselves, a paragraph at a time."""
    lines = _prose_lines(message)
    for line, following in zip(lines, [*lines[1:], QUOTED], strict=False):
        own: list[str] = []
        for sentence in _sentences(line):
            if _HELPERS_ROLE.match(sentence):
                continue
            if _MAKE_BELIEVE.search(sentence) and not _FOR_GOOD.search(sentence):
                yield own
                return
            head, colon, rest = f"{sentence} ".partition(": ")
            hands_over = colon and _hands_over(head)
            own.append(head if hands_over else sentence)
            if hands_over and not (rest or following).startswith(QUOTED):
                yield own
                return
        yield own
        # "Proofread this, please", with the text below and nothing to mark where it ends.
        if not following.startswith(QUOTED) and any(
            _POINTS.search(said) and _hands_over(said) for said in own
        ):
            return


def _prose_lines(message: str) -> list[str]:
    text = _LETTER.split(_without_markup(message.replace("\r\n", "\n")), maxsplit=1)[0]
    text = _QUOTATION.sub(_unless_short, _WRAPPED.sub(" ", text)).replace("’", "'")
    lines = [line for line in text.strip().splitlines() if line.strip()]
    return [
        QUOTED if _NOT_PROSE.match(line) or _is_symbols(line) else _BULLET.sub("", line) for line in lines
    ]


def _sentences(line: str) -> list[str]:
    sentences: list[list[str]] = []
    for piece in _SENTENCE_END.split(" ".join(line.split())):
        if sentences and _ABBREVIATION.search(sentences[-1][-1][-10:]):
            sentences[-1].append(piece)
        elif piece:
            sentences.append([piece])
    return [" ".join(pieces) for pieces in sentences]


def _hands_over(words: str) -> bool:
    return bool(_HANDS_OVER.search(words[-300:])) and not ABOUT_ME.search(words)


def _without_markup(text: str) -> str:
    """Fenced blocks, and tagged ones such as a client's attachments and reminders."""
    text = _FENCE.sub(f"\n{QUOTED}\n", text)
    closed = set(re.findall(r"</([\w-]{1,41})>", text))
    kept, position = [], 0
    for tag in _OPENING_TAG.finditer(text):
        if tag.start() >= position and tag[1] in closed:
            end = text.find(f"</{tag[1]}>", tag.end())
            if end < 0:
                closed.discard(tag[1])
                continue
            kept.append(text[position : tag.start()])
            position = end + len(tag[1]) + 3
    return f"\n{QUOTED}\n".join([*kept, text[position:]])


def _unless_short(quotation: re.Match[str]) -> str:
    """A title or a term belongs to the sentence around it."""
    words = quotation[0][1:-1].split()
    is_title = len(words) <= 10 and sum(word[0].isupper() for word in words) * 2 > len(words) + 1
    speech = len(words) > 5 or (len(words) > 2 and re.search(r"(?i)\b(?:i|my|we)\b", quotation[0]))
    return QUOTED + "." * quotation[0][-2:-1].count(".") if speech and not is_title else quotation[0]


def _is_symbols(line: str) -> bool:
    return len(re.findall(r"[{}\[\]<>=;_|\\]|\w\(", line)) * 12 > len(line) + 12
