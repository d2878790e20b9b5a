"""The optional LLM: any OpenAI-compatible endpoint. It is off until set up, and nothing depends on it."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from hitherto import keychain
from hitherto.errors import InvalidInputError
from hitherto.limits import checked_label, checked_text
from hitherto.models.chat import ChatError, Endpoint, NonsenseError, chat
from hitherto.store.settings import Settings
from hitherto.times import now, to_iso
from hitherto.write.credentials import find_credential

Answer = TypeVar("Answer")

DEFAULT_PROMPT = """\
You read one message that a user sent to an AI assistant, and list what is worth remembering about the user: \
their life, work, people, health, preferences, worries, plans and standing instructions.

- Write one fact per item, as a short sentence in the user's own voice ("I ...", "My ...") and language.
- Each fact must make sense without the message, so replace "it" and "she" with what they stand for.
- Leave out questions, one-off requests, small talk, hypotheticals, role-play and pasted text.
- A worry about a coming event is two facts: the event, and the worry.
- Most messages hold nothing to remember."""

KEY_VARIABLE = "HITHERTO_LLM_KEY"
DEFAULT_TIMEOUT = 30.0
_LONGEST_TIMEOUT = 600
# An endpoint that is down or slow is left alone for a while, so that each write does not wait for it.
_REST = timedelta(minutes=1)
_CONFIG, _PROMPT, _STATUS = "llm", "llm.prompt", "llm.status"


@dataclass(frozen=True, slots=True)
class LlmConfig:
    url: str
    model: str
    timeout: float = DEFAULT_TIMEOUT
    has_key: bool = False  # In the keychain, under the URL, so that it never goes to another endpoint.


@dataclass(frozen=True, slots=True)
class LlmStatus:
    state: Literal["off", "untried", "working", "failing"]
    detail: str  # A sentence for the user.
    at: datetime | None = None  # Of the last call.
    fallbacks: int = 0  # How often the built-in models have served instead since it was set up.


class Llm:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def config(self) -> LlmConfig | None:
        """It belongs to this device and never syncs, so no other device can redirect this one's text."""
        stored = self._settings.local(_CONFIG)
        return LlmConfig(**stored) if stored else None

    def configure(
        self, url: str, model: str, key: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> LlmConfig:
        """Without `key`, the one already stored for this URL stays; "" removes it."""
        url, model, old = _checked_url(url), checked_label(model, "model's name"), self.config
        if not 0 < timeout <= _LONGEST_TIMEOUT:
            raise InvalidInputError(
                f"A timeout of {timeout} seconds cannot be used.",
                f"Give one above 0 and up to {_LONGEST_TIMEOUT}.",
            )
        keeps_key = key is None and old is not None and old.url == url and old.has_key
        if key := (key or "").strip():
            _store_key(url, key)
        if old and old.has_key and not keeps_key and not (key and old.url == url):
            keychain.forget(f"llm {old.url}")
        config = LlmConfig(url, model, timeout, bool(key) or keeps_key)
        self._settings.set_local(_CONFIG, asdict(config))
        self._settings.set_local(_STATUS, None)
        return config

    def turn_off(self) -> None:
        if (config := self.config) and config.has_key:
            keychain.forget(f"llm {config.url}")
        self._settings.set_local(_CONFIG, None)
        self._settings.set_local(_STATUS, None)

    @property
    def prompt(self) -> str:
        """What to extract. The form of the answer is asked for separately, so no edit can break it."""
        return str(self._settings.shared(_PROMPT, DEFAULT_PROMPT))

    def set_prompt(self, prompt: str | None) -> None:
        """`None` restores the default."""
        if prompt is not None and (kind := find_credential(prompt := checked_text(prompt, "prompt"))):
            raise InvalidInputError(f"The prompt holds {kind}.", "Take it out.")
        self._settings.set_shared(_PROMPT, None if prompt == DEFAULT_PROMPT else prompt)

    def status(self) -> LlmStatus:
        config, last = self.config, self._settings.local(_STATUS)
        if config is None:
            return LlmStatus("off", "No LLM is set up. The built-in models do all the work.")
        if not last:
            return LlmStatus("untried", f"{config.model} at {config.url} has not been called yet.")
        at, fallbacks = datetime.fromisoformat(last["at"]), last["fallbacks"]
        if last["problem"]:
            return LlmStatus(
                "failing", f"{last['problem']} The built-in models served instead.", at, fallbacks
            )
        return LlmStatus("working", f"{config.model} at {config.url} is working.", at, fallbacks)

    def check(self) -> LlmStatus:
        """Calls it now, even if it failed a moment ago."""
        self.ask("You are being checked for a connection.", "Say OK.", str, retry_now=True, most_tokens=500)
        return self.status()

    def complete(self, system: str, user: str) -> str | None:
        """Free text, or `None` when the LLM is off or fails."""
        return self.ask(system, user, str)

    def ask(
        self,
        system: str,
        user: str,
        read: Callable[[str], Answer],
        schema: dict[str, Any] | None = None,
        *,
        retry_now: bool = False,
        most_tokens: int = 2_000,
    ) -> Answer | None:
        """The only way out to the LLM. `read` turns its reply into the answer, or raises `NonsenseError`."""
        config, last = self.config, self._settings.local(_STATUS, {})
        if config is None:
            return None
        fallbacks = last.get("fallbacks", 0)
        if last.get("rest") and not retry_now and abs(now() - datetime.fromisoformat(last["at"])) < _REST:
            self._settings.set_local(_STATUS, last | {"fallbacks": fallbacks + 1})
            return None
        system, user = _without_credentials(system), _without_credentials(user)
        if not user:
            return None
        answer, problem, rest = None, "", False
        try:
            endpoint = Endpoint(config.url, config.model, _key(config), config.timeout)
            answer = read(chat(endpoint, system, user, schema, most_tokens))
        except ChatError as error:
            problem, rest = str(error), not isinstance(error, NonsenseError)
        status = {
            "at": to_iso(now()),
            "problem": problem,
            "rest": rest,
            "fallbacks": fallbacks + bool(problem),
        }
        self._settings.set_local(_STATUS, status)
        return answer


def _without_credentials(text: str) -> str:
    if not find_credential(text):
        return text
    # A key's lines look harmless one by one, and so does a value below its name: then nothing is sent.
    kept = "\n".join(line for line in text.splitlines() if not find_credential(line))
    return "" if "PRIVATE KEY" in text or find_credential(kept) else kept.strip()


def _checked_url(url: str) -> str:
    url = checked_label(url, "address")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in url
    except ValueError:
        usable = False
    if not usable:
        raise InvalidInputError(
            "That is not the address of an endpoint.", "Give it in full, such as http://localhost:11434/v1."
        )
    if parts.username or parts.password or parts.query or parts.fragment:
        raise InvalidInputError(
            "The address holds a login or a query.", "Give the bare address, and any key separately."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"


def _key(config: LlmConfig) -> str | None:
    if not config.has_key:
        return os.environ.get(KEY_VARIABLE, "").strip() or None
    with suppress(keychain.KeychainError):
        if key := keychain.read(f"llm {config.url}"):
            return key
    raise ChatError("The LLM's key could not be read from the system keychain.")


def _store_key(url: str, key: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise InvalidInputError("The key has characters that no key has.", "Copy it again.")
    try:
        keychain.save(f"llm {url}", key)
    except keychain.KeychainError as error:
        raise InvalidInputError(
            error.cause, f"Unlock it, or leave the key out and set {KEY_VARIABLE}."
        ) from error
