"""The optional LLM: its address, its state and its prompt."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox, QWidget

from hitherto.memories import Memories
from hitherto.models.llm import DEFAULT_PROMPT, LlmConfig, LlmStatus
from hitherto.read.phrases import counted
from hitherto_desktop.window.pages.forms import Number, Secret, labelled
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.prompt_dialog import PromptDialog
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Field, Label, Part, Tone, row
from hitherto_desktop.window.words import day_and_time

_STATES: dict[str, tuple[str, Tone]] = {
    "untried": ("Not tried", "plain"),
    "working": ("Working", "good"),
    "failing": ("Failing", "warning"),
}


@dataclass(frozen=True, slots=True)
class _Llm:
    config: LlmConfig | None
    status: LlmStatus
    prompt: str


class OptionalLlm(Section[_Llm]):
    def read(self, memories: Memories) -> _Llm:
        return _Llm(memories.llm.config, memories.llm.status(), memories.llm.prompt)

    def draw(self, found: _Llm) -> Iterator[Part]:
        config, status = found.config, found.status
        yield topic(
            "Your own LLM",
            "Optional. One in Ollama, LM Studio or llama.cpp can pick facts out of messages, settle doubts "
            "and write your profile in prose.",
        )
        if config is None:
            yield listed([entry("Off", status.detail, Button("Set up", lambda: self._set_up(None)))])
            return
        called = f" Last called: {day_and_time(status.at)}." if status.at else ""
        instead = f" The built-in models have stood in {counted(status.fallbacks, 'time')}." * bool(
            status.fallbacks
        )
        check = Button("Check", lambda: check_llm(self.session), name="Check the LLM")
        change = Button("Change", lambda: self._set_up(config), name="Change the LLM")
        prompt = Button("Edit the prompt", lambda: self._edit_prompt(found.prompt))
        off = Button("Turn off", self._turn_off)
        yield listed(
            [
                entry(
                    config.model,
                    status.detail + called + instead,
                    check,
                    change,
                    badge=Badge(*_STATES[status.state]),
                ),
                entry(
                    "What it picks out",
                    "The usual prompt." if found.prompt == DEFAULT_PROMPT else "Your own prompt.",
                    prompt,
                ),
                entry("Stop using it", "Its key is taken out of the keychain." * config.has_key, off),
            ]
        )

    def _turn_off(self) -> None:
        self.session.write(self, lambda memories: memories.llm.turn_off())
        self.session.lasting("Turning the LLM off")

    def _set_up(self, config: LlmConfig | None) -> None:
        if not stopped_by_sample(self, self.session):
            LlmDialog(self, self.session, config).open()

    def _edit_prompt(self, prompt: str) -> None:
        def keep(memories: Memories, text: str) -> None:
            memories.llm.set_prompt(text)

        PromptDialog(self, self.session, "What the LLM picks out", prompt, DEFAULT_PROMPT, keep).open()


class LlmDialog(WorkDialog):
    lasting = "Setting the LLM up"

    def __init__(self, parent: QWidget, session: Session, config: LlmConfig | None) -> None:
        super().__init__(parent, session, "Your own LLM", "Save and check")
        config = config or LlmConfig("", "")
        self.url = Field("Address", "http://localhost:11434/v1", config.url)
        self.model = Field("Model", "Its name there", config.model)
        self.key = Secret("Key", "Unchanged" if config.has_key else "Only if it asks for one")
        self._no_key = QCheckBox("Remove the stored key")
        self.timeout = Number("Time to wait", round(config.timeout), 1, 600, " seconds")
        self.fill(
            labelled("Address", self.url, "Any OpenAI-compatible endpoint."),
            row(labelled("Model", self.model), labelled("Time to wait", self.timeout)),
            labelled("Key", self.key, "Kept in the system keychain."),
            self._no_key,
            Label("Your messages and doubtful facts are sent to this address, with credentials left out."),
        )
        self._no_key.setVisible(config.has_key)
        self.url.setFocus()

    def submit(self) -> None:
        url, model, timeout = self.url.text(), self.model.text(), self.timeout.value()
        key = self.key.text() or ("" if self._no_key.isChecked() else None)

        def saved(_: LlmConfig) -> None:
            self.accept()
            check_llm(self.session)

        self.save(lambda memories: memories.llm.configure(url, model, key, timeout), saved)


def check_llm(session: Session) -> None:
    session.start(
        session,
        "Calling the LLM",
        lambda memories, _: memories.llm.check(),
        lambda status: session.notify(status.detail),
    )
