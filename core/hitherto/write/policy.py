"""Whether a statement is worth keeping. Losing a fact is worse than keeping chatter, so doubt keeps it."""

import re
from collections.abc import Sequence

from hitherto.models.judge import Judge
from hitherto.write.words import is_english, is_ordinary, split_words, word_set

LONGEST_JUDGED = 400  # Characters. The judge was not trained on longer passages.
_REFUSE_BELOW = 0.5
# Of the languages that the judge cannot read, and which would therefore be kept.
_PLEASANTRIES = word_set(
    """merci beaucoup bien bonjour bonsoir salut ça va bonne soirée journée nuit au revoir bientôt à d'accord
    danke dank schön vielen sehr bitte hallo guten gute morgen tag abend nacht tschüss alles klar
    gracias muchas hola buenos buenas días tardes noches adiós hasta luego vale perfecto qué tal por favor
    grazie mille ciao buongiorno buonasera buonanotte perfetto obrigado obrigada muito olá bom boa dia noite
    tarde tchau valeu bedankt dankjewel je wel doei goedemorgen tack takk tak hej hei så mycket tusen kiitos
    dzień dobry dziękuję dzięki cześć děkuji ahoj köszönöm mulțumesc teşekkürler merhaba asante sana shukran
    salaam namaste dhanyavaad arigato arigatou gozaimasu terima kasih salamat po спасибо привет дякую
    谢谢 你好 ありがとう ありがとうございます こんにちは 감사합니다 안녕하세요
    شكرا مرحبا תודה
    ok k thx ty pls bye"""
)
# The judge takes these for requests, or for a program's output.
_LASTS = re.compile(
    r"(?i)i(?:['’]d| would| should)? (?:really )?(?:want|like|love|hope) to "
    r"(?:become|study|visit|retire|move to|live|travel|learn (?!about|more|how|wh)|(?:see|do) (?-i:[A-Z]))"
    r"|(?:please |just |you can )?call me (?-i:[A-Z])\w+\W*$"
    r"|(?:i|we) (?:always )?(?:need|require) (?:an? |my )?(?:[\w-]+ )?(?:wheelchair|ramp|accessible|"
    r"hearing|epi-?pen|inhaler|insulin|oxygen|dialysis|medication|glasses|lenses|crutches|cane|walker|carer|"
    r"guide dog|captions|subtitles|large print|screen reader|interpreter|\w+-free)\b[^?]*$"
    r"|(?:host|server|service|node|room|site|cluster|database) \S*\d\S* (?!(?:is|was|has) )[a-z]+s "
)
_DEATH = re.compile(r"([A-Z]\w+) (?:has )?(?:died|passed away)\b")


def can_judge(text: str) -> bool:
    return len(text) <= LONGEST_JUDGED and is_english(text)


def refusals(texts: Sequence[str], judge: Judge) -> list[str | None]:
    """For each text, why it is not kept, or None to keep it."""
    return [_refusal(text, judge) for text in texts]


def _refusal(text: str, judge: Judge) -> str | None:
    if not any(character.isalnum() for character in text):
        return "It has no words to remember."
    if not _is_chatter(text, judge):
        return None
    if text.rstrip().endswith("?"):
        return "It reads as a question, not as a lasting fact."
    return "It reads as small talk, a passing remark or a one-off request, not as a lasting fact."


def _is_chatter(text: str, judge: Judge) -> bool:
    if not can_judge(text):
        return all(word.lower in _PLEASANTRIES for word in split_words(text))
    if (death := _DEATH.match(text)) and not is_ordinary(death[1].lower()):
        return False  # "Pip died this morning" is worded like "Battery died".
    return not _LASTS.match(text) and judge.keep_probabilities([text])[0] < _REFUSE_BELOW
