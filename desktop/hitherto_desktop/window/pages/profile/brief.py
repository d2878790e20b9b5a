"""The profile by category, and in prose."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from hitherto.memories import Memories
from hitherto.read import profile
from hitherto.read.phrases import counted
from hitherto_desktop.window.pages.parts import lines, memory_line, note, topic
from hitherto_desktop.window.pages.profile.folded import Folded
from hitherto_desktop.window.pages.prompt_dialog import PromptDialog
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.widgets import Button, Card, Label, Part
from hitherto_desktop.window.words import day_and_time, dotted

_LINES_EACH = 6


class Brief(Section[list[profile.Section]]):
    def read(self, memories: Memories) -> list[profile.Section]:
        return memories.profile.sections(self.space, _LINES_EACH)

    def draw(self, found: list[profile.Section]) -> Iterator[Part]:
        if not found:
            connect = Button("Connect an assistant", lambda: self.session.go("assistants"), "primary")
            yield note("Your profile fills in as you tell your assistants about yourself.", buttons=[connect])
        for section in found:
            name = f"See all of {section.category}"
            go = partial(self.session.go, "memories", category=section.category, query="")
            more = [Button(f"See all {section.total:,}", go, "link", name=name)] * (
                section.total > len(section.memories)
            )
            yield topic(section.category, "", *more)
            yield lines(*(memory_line(self.session, memory) for memory in section.memories))
            yield 6


@dataclass(frozen=True, slots=True)
class _Written:
    prose: profile.Prose | None
    has_llm: bool
    prompt: str


class InProse(Section[_Written]):
    def read(self, memories: Memories) -> _Written:
        return _Written(
            memories.profile.prose(self.space), bool(memories.llm.config), memories.profile.prompt
        )

    def draw(self, found: _Written) -> Iterator[Part]:
        prose = found.prose
        buttons = [
            Button("Edit the prompt", lambda: self._edit_prompt(found.prompt)),
            Button("Write it again" if prose else "Write it", self._write),
        ]
        if prose is None and not found.has_llm:
            return
        if prose is None:
            yield topic("In prose")
            yield note(
                "Your LLM can write these facts up. They are sent to it when you ask.", buttons=buttons
            )
        else:
            newer = (
                f"{counted(prose.newer, 'newer memory', 'newer memories')} not in it" if prose.newer else ""
            )
            yield topic("In prose", "", *buttons * found.has_llm, Button("Remove", self._drop))
            yield Card(
                Label(prose.text, selectable=True),
                Label(dotted(f"Written {day_and_time(prose.written_at)}", newer), "small"),
                Folded(self, "prose", prose.sources),
            )

    def _write(self) -> None:
        space = self.space
        self.session.start(
            self, "Writing your profile", lambda memories, _: memories.profile.write_prose(space)
        )

    def _drop(self) -> None:
        space = self.space
        self.session.write(self, lambda memories: memories.profile.drop_prose(space))

    def _edit_prompt(self, prompt: str) -> None:
        def keep(memories: Memories, text: str) -> None:
            memories.profile.set_prompt(text)

        PromptDialog(
            self, self.session, "How the profile is written", prompt, profile.DEFAULT_PROMPT, keep
        ).open()
