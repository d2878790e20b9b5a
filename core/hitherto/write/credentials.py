"""Recognises secrets that must never be stored or sent anywhere. Every pattern runs in linear time."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|BEGIN (?:RSA|OPENSSH|EC|DSA|PGP|SSH2 ENCRYPTED) PRIVATE KEY"
    r"|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1[A-Z0-9]{20}|\b[xyz]prv[A-Za-z0-9]{50}|b3BlbnNzaC1rZXktdjE"
    r"|\bMII[A-Za-z0-9+/]{3}IBA[AD][A-Za-z0-9+/]{20}"
)
_KNOWN_TOKEN = re.compile(
    r"(?<![A-Za-z0-9_-])(?:"
    r"(?:sk|rk)[-_](?:live|test|proj|ant|or|svcacct|admin)[-_][\w-]{8}|sk-(?=[\w-]{0,60}\d)[\w-]{16}|sk-\w{20}"
    r"|gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{20}|gl(?:pat|dt|rt|ptt)-[\w-]{16}"
    r"|xox[abeoprs]-[A-Za-z0-9-]{10}|xapp-\d-\w{8}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30}|ya29\.[\w-]{20}"
    r"|GOCSPX-[\w-]{20}|(?:hf|npm|gsk|r8|whsec|ntn|sbp|lin_api|dop_v1|shpat|shpss|secret)_[A-Za-z0-9]{24}"
    r"|(?:xai|pplx|tvly|key)-[A-Za-z0-9]{28}|pypi-Ag[\w-]{20}|dckr_pat_[\w-]{20}|tskey-[\w-]{20}|hvs\.[\w-]{20}"
    r"|SG\.[\w-]{16,40}\.[\w-]{16}|ATATT[\w=-]{20}|dapi[0-9a-f]{32}|\d{8,10}:AA[\w-]{30}"
    r"|eyJ[\w-]{8,2000}\.eyJ[\w-]{4})"
    r"|hooks\.slack\.com/services/\w+/\w+/\w{8}|discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20}",
    re.ASCII,
)
_URL_PASSWORD = re.compile(r"://[^\s/:@]{0,100}:([^\s/]{1,200})@[\w\[]")
_HEADER = re.compile(r"(?i)\b(?:bearer|authorization: ?(?:basic|token)) ([\w.~+/=-]{12,200})")
_COMMAND = re.compile(
    r"\b(?:mysql\w* [^\n]{0,100}?-p|sshpass -p ?|curl [^\n]{0,100}?-u ?[\w.@-]{1,60}:)['\"]?([^\s'\"]{3,100})"
)
_PASSWORD_WORD = (
    r"pass(?:word|wd|phrase|code|wort)|(?<![a-z])(?:pwd?|pass(?=\"? ?[:=]))|mot de passe|contraseña"
)
_KEY_WORD = (
    r"(?:api|access|secret|private|licen[cs]e|encryption|signing|account|auth|ssh|master|recovery)[ _-]?key"
    r"|token|secret|credentials?|(?<![a-z])key"
)
_NAMED = re.compile(rf"(?i)(?:(?P<password>{_PASSWORD_WORD})|{_KEY_WORD})(?![a-z])")
# What lies between a secret's name and its value: "password for the NAS is now", "TOKEN=", "password to".
_LINK = re.compile(
    r"(?i)[\"'*`]{0,3}(?:(?P<sign> ?(?:=>|:=|[:=]))|(?: (?:for|to|on|at|of|in|i|we)(?: [^\s,;]{1,40}){1,6}?)?"
    r"(?P<verb>['’]s| (?:is|was|ist|est|es|will be|(?:has been |is |was )?(?:changed|set|reset) to)\b:?"
    r"|:| [-–—=])"
    r"| to\b|(?=\s))(?: (?:now|still|just|currently|actually))?\s{0,4}"
    r"(?P<quote>[\"'“‘`])?(?P<value>[^\s\"“”`]{1,200})(?P<rest>[^\n]{0,60})"
)
_VALUE_FIRST = re.compile(
    r"(?i)(?<!\S)(\S{6,100}) (?:is|as) (?:my|the|our) (?:[\w-]{1,20} ){0,2}password\b(?! \w)"
)
_LOGIN_PAIR = re.compile(
    r"(?i)\b(?:login|credentials|creds)\b[^\n/]{0,60}(?:is|are|:)"
    r" [\w.@-]{2,60} ?[/:] ?(\S{5,100})"
)
_PLACEHOLDER = re.compile(
    r"(?i)[<{\[$%(*•~/.]|x{3,}|your|redacted|none\b|null\b|true\b|false\b|str(?:ing)?\b|pass(?:word)?$|https?:"
    r"|os\.|process\.|env\b|(?-i:[A-Z]+(?:_[A-Z]+)+$)|[a-z_.]+[(\[]|op://"
)
_DESCRIPTION = re.compile(
    r"(?i)(?:[a-z]{2,}(?:ed|ing|ly|able|less)|in|on|at|a|an|the|not|no|too|very|so|my|our|his|her|their|its|with|"
    r"kept|written|hidden|stolen|forgotten|lost|set|reset|known|unknown|weak|strong|long|short|wrong|right|safe|"
    r"secure|insecure|same|different|always|never|only|over|under|about|also|due|hard|easy|good|bad|fine|ok|old|"
    r"new|empty|blank|invalid|valid|incorrect|correct|optional|mandatory|unique|random|secret|private|simple|"
    r"complex|something|what|that|this|it|one|for|from|to|out|like|more|less|quite|pretty|sent|held|there|"
    r"somewhere|inside|case|case-sensitive|broken|gone|and|or|but|if|when|i|we|you|use|must|should|please|"
    r"1password|bitwarden|lastpass|keepass\w*|dashlane|argon2\w*|bcrypt|scrypt|pbkdf2|sha-?\d+|base64|2fa|"
    r"\d{1,3}\+?(?:-\w+)?)$"
)
_PIN = re.compile(
    r"(?i)\b(?:(?:card|bank|debit|credit|atm|visa|amex|sim|phone|my) pin(?: code| number)?|cvv2?|cvc|"
    r"(?:2fa|backup|recovery) codes?)(?: (?:for|of|on)(?: \w{1,20}){1,4}?)?"
    r"(?: is| are|:| =)? (?=[a-z-]{0,8}\d)[\w-]{3}"
)
_CARD = re.compile(r"(?<![\w./=#-])(?:\d{13,19}|\d{4}(?:[ -]\d{3,6}){2,4})(?![\w-]|\.\d)")
_CARD_SHAPE = re.compile(r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|65\d\d|62\d\d|35\d\d)\d{12}|3[47]\d{13}")
_OTHER_NUMBER = re.compile(r"(?i)\b(?:imei|order|tracking|serial|invoice|id|isbn|ticket|member\w*|loyalty)\b")
_SEED = re.compile(
    r"(?i)\b(?:(?:seed|recovery|backup|secret|wallet) (?:phrase|words)|mnemonic|wallet seed)\b[^\n:]{0,40}?"
    r"(?: is| are|:|\n)[\s:\"'“]{0,4}((?:(?:\d\d?[.)] ?)?[a-z]{3,8}\b[\s,]{0,3}){12})"
)
_BARE_SEED = re.compile(r"(?m)^(?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8}$")
# Seed phrases are drawn from a list that has none of the words that hold a sentence together.
_GLUE = re.compile(
    r"(?i)\b(?:the|and|for|with|are|was|has|had|his|her|our|not|but|its|from|[a-z]{2,}[^eu]ed)\b"
)
_OPAQUE = re.compile(r"(?<![\w/.=:+@-])[A-Za-z0-9_+/-]{32,200}={0,2}(?![\w/=+-]|\.\w)", re.ASCII)
_PUBLIC = re.compile(
    r"(?i)\b(?:id|ssh-\w+|ecdsa-[\w-]+|public|address|wallet|hash|checksum|fingerprint|cid)\b"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff"))


def find_credential(text: str) -> str | None:
    """Names the kind of secret that `text` holds, as in "an API token". It never returns the value."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    for check in _CHECKS:
        if kind := check(text):
            return kind
    return None


def _by_shape(text: str) -> str | None:
    if _PRIVATE_KEY.search(text):
        return "a private key"
    if _KNOWN_TOKEN.search(text) or any(_is_random(match[1]) for match in _HEADER.finditer(text)):
        return "an API token"
    if any(not _PLACEHOLDER.match(match[1]) for match in _URL_PASSWORD.finditer(text)):
        return "a connection string with a password"
    return "a PIN or security code" if _PIN.search(text) else None


def _by_name(text: str) -> str | None:
    for name in _NAMED.finditer(text):
        link = _LINK.match(text, name.end())
        value = link["value"].strip("'’*").rstrip(".,;:?)}'’") if link else ""
        if not link or not value:
            continue
        if name["password"]:
            if _is_password(value, link):
                return "a password"
        elif _is_key(value, name[0].lower(), link):
            return "a private key" if name[0].lower().startswith(("private", "ssh")) else "an API token"
    return None


def _is_password(value: str, link: re.Match[str]) -> bool:
    words = [value, *link["rest"].rstrip(".\"'").split()]
    if link["verb"] and len(words) >= 4 and len(value) > 5 and not any(map(_DESCRIPTION.match, words[1:])):
        return True  # A passphrase: a run of words that do not make a sentence.
    mine = "my " in link.string[max(0, link.start() - 25) : link.start()].lower()
    if mine and link["verb"] and len(words) == 1 and re.fullmatch(r"password|\w+(?:ing|ly)", value):
        return True  # "Darling" is shaped like a description, and is none.
    if _DESCRIPTION.match(value) or (
        _PLACEHOLDER.match(value) and not _is_mixed(value.lstrip("$*%"), strict=True)
    ):
        return False
    if link["sign"] or link["quote"] or link["verb"]:
        # A plain word only counts where it is given as the value, not where a description goes on.
        return len(value) >= 3 and bool(
            link["sign"] or link["quote"] or _is_mixed(value) or not _GLUE.match(link["rest"].lstrip(" "))
            or link["rest"].startswith((" and ", " but ", " for "))
        )  # fmt: skip
    return len(value) >= 5 and _is_mixed(value)


def _is_key(value: str, name: str, link: re.Match[str]) -> bool:
    before = link.string[max(0, link.start() - 20) : link.start()].lower()
    if _PLACEHOLDER.match(value) or value.startswith("id_") or before.endswith("design token"):
        return False
    if name == "key":  # Also the word for a primary key, a cache key and the one under the mat.
        public = re.search(
            r"(?:public|primary|cache|partition|idempotency|gpg|pgp|host|object)[ _-]key$", before
        )
        return not public and len(value) >= 20 and _is_random(value)
    given = link["sign"] or link["verb"] or link["quote"]
    return _is_random(value) if not given else len(value) >= 8 and (_is_mixed(value) or _is_random(value))


def _is_mixed(value: str, *, strict: bool = False) -> bool:
    """Has a digit, a symbol or a capital where no word would."""
    if strict:
        return bool(re.fullmatch(r"(?=.*\d)(?=.*[a-z])[\w!@#$%&*]+", value))
    return bool(re.search(r"\d|[!@#$%^&*]|[a-z][A-Z]", value))


def _is_random(value: str) -> bool:
    """Switches between digits, capitals and small letters more often than names and words do."""
    kinds = [0 if c.isdigit() else 1 if c.isupper() else 2 for c in value if c.isalnum()]
    switches = sum(one != other and (one, other) != (1, 2) for one, other in pairwise(kinds))
    return len(kinds) >= 12 and (
        switches >= len(kinds) / 5 or (0 in kinds and len(kinds) >= 16 and value.isalnum())
    )


def _by_position(text: str) -> str | None:
    for pattern in (_VALUE_FIRST, _LOGIN_PAIR):
        for match in pattern.finditer(text):
            if _is_mixed(match[1]) and not _DESCRIPTION.match(match[1]) and not _PLACEHOLDER.match(match[1]):
                return "a password"
    return (
        "a password" if any(not _PLACEHOLDER.match(match[1]) for match in _COMMAND.finditer(text)) else None
    )


def _card(text: str) -> str | None:
    for match in _CARD.finditer(text):
        before = text[max(0, match.start() - 30) : match.start()]
        if _OTHER_NUMBER.search(before) and "card" not in before.lower():
            continue
        shape = _CARD_SHAPE.match(re.sub(r"\D", "", match[0]))
        if shape and (len(shape[0]) == len(match[0]) or not match[0].isdigit()):
            digits = [int(digit) for digit in reversed(shape[0])]
            luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
            if luhn % 10 == 0 or "card" in before.lower():
                return "a card number"
    return None


def _seed(text: str) -> str | None:
    named = any(len(_GLUE.findall(match[1])) < 2 for match in _SEED.finditer(text))
    bare = any(
        not _GLUE.search(match[0]) and len(re.findall(r"[^su]s\b|ing\b", match[0])) < 2
        for match in _BARE_SEED.finditer(text)
    )
    return "a seed phrase" if named or bare else None


def _unnamed_token(text: str) -> str | None:
    """A long random string of mixed case. Hashes and UUIDs are of one case, and ids are called ids."""
    for match in _OPAQUE.finditer(text):
        value = match[0]
        mixed = all(len(re.findall(kind, value)) >= 3 for kind in (r"\d", "[A-Z]", "[g-z]"))
        wordy = len("".join(re.findall(r"[A-Z]?[a-z]{4,}", value))) > len(value) / 2
        if mixed and not wordy and not _PUBLIC.search(text, max(0, match.start() - 40), match.start()):
            return "an API token"
    return None


_CHECKS: tuple[Callable[[str], str | None], ...] = (
    _by_shape,
    _by_name,
    _by_position,
    _card,
    _seed,
    _unnamed_token,
)
