"""The manual, the help and the hints in messages name only what exists, and the manual names all of it."""

import re
import shlex
from urllib.parse import unquote, urlsplit

import click
import pytest

from hitherto.mcp.catalogue import TOOLS
from hitherto_desktop.cli.program import program
from tests.manual import PAGES, ROOT, tokens

REFERENCE = ROOT / "docs" / "commands.md"
SHARED_OPTIONS = {"--json", "--yes", "--space", "--limit"}
# At the start of a line or of a part of a pipeline, perhaps after a prompt or variables.
CALL = re.compile(
    r"(?:^|\| |&& |; |\$\(|-- )(?:\$ )?(?:[A-Z_]+=\S+ )*(?:hitherto|\./run) +(.+)", re.MULTILINE
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def spans(within):
    return [token.content for token in within if token.type == "code_inline"]


def subcommands(command):
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: command.get_command(context, name) for name in command.list_commands(context)}


def all_commands(command=program, path=()):
    for name, each in subcommands(command).items():
        yield (*path, name), each
        yield from all_commands(each, (*path, name))


def option_names(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return [{*each.opts, *each.secondary_opts} for each in options]


def words_of(call):
    lexer = shlex.shlex(call.replace("'", ""), posix=True)
    lexer.whitespace_split = True
    words = []
    for word in lexer:
        if word in ("|", "&&", "--") or word[:1] in (">", "<"):
            break
        words.append(word.strip("[];)"))
    return words


def unknown_in(words, command=program):
    """The first of these words that is neither a command nor an option where it stands."""
    if (below := subcommands(command)) and words and words[0][:1].islower():
        names = words[0].split("|")
        found = (unknown_in(words[1:], below[name]) if name in below else name for name in names)
        return next(filter(None, found), None)
    if getattr(command, "alone", None):
        command = below[command.alone]
    known = {"-h", "--help"}.union(*option_names(command))
    asked = (
        name for word in words if re.match("--?[a-z]", word) for name in re.split("[|/]", word.split("=")[0])
    )
    return next((name for name in asked if name not in known), None)


def wrong(calls):
    return {call: unknown for call in calls if (unknown := unknown_in(words_of(call)))}


def reference_rows():
    """Each call in the first column of a table of commands, with the options in the last."""
    rows, heading = [], ""
    for before, token in zip(tokens(REFERENCE), tokens(REFERENCE)[1:], strict=False):
        if token.type == "tr_open":
            cells = []
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            cells.append(token)
        elif token.type == "thead_close":
            heading = cells[0].content
        elif token.type == "tr_close" and before.type == "td_close" and heading == "Command":
            rows += [(call, spans(cells[-1].children)) for call in spans(cells[0].children)]
    return rows


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_check_finds_what_does_not_exist():
    calls = [
        "lsit",
        "sync later",
        "list --every",
        "sync now|never",
        "people --limit 3",
        'recall "a b" | wc -l',
    ]
    assert list(wrong(calls).values()) == ["lsit", "later", "--every", "never"]


def test_the_reference_has_every_command_and_option():
    rows = [(words_of(call), {option.split()[0] for option in options}) for call, options in reference_rows()]
    missing = []
    for path, command in all_commands():
        own = [options for words, options in rows if tuple(words[: len(path)]) == path]
        if not own:
            missing.append(path)
        named = SHARED_OPTIONS.union(*own)
        missing += [(*path, *names) for names in option_names(command) if names.isdisjoint(named)]
    assert not missing
    assert not wrong(" ".join([call, *options]) for call, options in reference_rows())


def test_every_tool_is_documented():
    named = {span.partition("(")[0] for span in spans(tokens(ROOT / "docs" / "assistants.md"))}
    assert set(TOOLS) <= named


@each_page
def test_the_command_lines_of_a_page_exist(page):
    shell = [t.content for t in tokens(page) if t.type == "fence" and t.info not in ("python", "mermaid")]
    assert not wrong(call for text in (*spans(tokens(page)), *shell) for call in CALL.findall(text))


def test_the_command_lines_in_help_and_messages_exist():
    commands = [program, *(command for _, command in all_commands())]
    assert not wrong(example for command in commands for example in command.examples)
    packages = ("core/hitherto", "sync/hitherto_sync", "desktop/hitherto_desktop")
    sources = (file.read_text(encoding="utf-8") for each in packages for file in (ROOT / each).rglob("*.py"))
    assert not wrong(call for source in sources for call in re.findall("`hitherto ([^`\n]+)`", source))


@each_page
def test_the_links_of_a_page_lead_somewhere(page):
    broken = []
    for token in tokens(page):
        address = token.attrs.get("href") or token.attrs.get("src")
        if not address or (link := urlsplit(address)).scheme:
            continue
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (
            link.fragment and target.suffix == ".md" and link.fragment not in anchors(target)
        ):
            broken.append(address)
    assert not broken
