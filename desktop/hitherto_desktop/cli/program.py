"""The top of the command line: which commands there are, and where each is written."""

from importlib import import_module

import click

from hitherto_desktop.cli.parsing import Group

# Section -> command -> (module.function, summary). With these, --help loads none of the modules.
SECTIONS = {
    "Start": {
        "demo": ("demo.demo", "Watch Hitherto work in a throw-away store."),
        "connect": ("connect.connect", "Connect Claude, Cursor or another assistant."),
        "import": ("importing.import_", "Bring in chats, notes, another system's file or a backup."),
    },
    "Save and find": {
        "remember": ("remember.remember", "Save a fact."),
        "observe": ("observe.observe", "Save the lasting facts of a raw message."),
        "recall": ("browse.recall", "Find current facts by meaning and keyword."),
        "history": ("browse.history", "Show how a fact changed over time."),
        "list": ("listing.list_", "List memories, newest first."),
    },
    "Review": {
        "inbox": ("curate.inbox", "List what waits for your answer."),
        "approve": ("curate.approve", "Say yes to inbox items."),
        "reject": ("curate.reject", "Say no to inbox items."),
        "refused": ("remember.refused", "List what was refused, or keep it anyway."),
        "activity": ("browse.activity", "Show what was changed, and by whom."),
        "tidy": ("tidy.tidy", "Look for duplicates and conflicts."),
    },
    "Correct": {
        "edit": ("curate.edit", "Correct a memory."),
        "pin": ("curate.pin", "Have assistants always load a memory."),
        "link": ("curate.link", "Say whether one memory replaces another."),
        "retract": ("curate.retract", "Mark memories as never true."),
        "restore": ("curate.restore", "Bring retracted memories back."),
        "undo": ("curate.undo", "Take back an action."),
        "erase": ("curate.erase", "Remove memories for good, on every device."),
    },
    "See the whole": {
        "context": ("context.context", "Print what an assistant should know about you."),
        "profile": ("profile.profile", "Show what is known about you, by category."),
        "patterns": ("patterns.patterns", "Show themes, goals, check-ins and what changed."),
        "people": ("people.people", "Show the people and things that memories speak of."),
    },
    "Assistants": {
        "assistants": ("assistants.assistants", "Set what each assistant may see and do."),
        "mcp": ("mcp.mcp", "Serve the memory to an assistant."),
        "hook": ("hook.hook", "Give Claude Code your context when a session starts."),
    },
    "Keep it safe": {
        "sync": ("sync.sync_", "Keep your devices in step through a folder."),
        "export": ("exporting.export", "Write a backup, a readable file or a prompt."),
        "snapshot": ("snapshots.snapshot", "List, take and restore copies of the store."),
        "encryption": ("encryption.encryption_", "Encrypt the store on this device."),
        "doctor": ("doctor.doctor", "Check the store, the models, sync and the assistants."),
        "reset": ("sync.reset", "Leave sync and wipe this device only."),
    },
    "Settings": {
        "config": ("config.config", "Show where the store is and how this device is set up."),
        "categories": ("categories.categories", "Edit the categories, and choose which are never stored."),
        "retention": ("retention.retention", "Expire or erase old memories by rule."),
        "model": ("model.model", "Choose or download the embedding model."),
        "llm": ("llm.llm", "Set up the optional LLM."),
    },
}
_PLACES = {name: place for section in SECTIONS.values() for name, (place, _) in section.items()}
_USUAL_GUESSES = {
    "add": ["remember"],
    "search": ["recall"],
    "delete": ["erase", "retract"],
    "forget": ["erase", "retract"],
    "backup": ["export", "snapshot"],
    "status": ["config", "doctor"],
}


class _Program(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _PLACES:
            if guesses := _USUAL_GUESSES.get(cmd_name):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {' or '.join(map(repr, guesses))}?")
            raise click.NoSuchCommand(cmd_name, possibilities=_PLACES, ctx=ctx)
        module, name = _PLACES[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _PLACES))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in section.items()])


@click.group(
    "hitherto",
    cls=_Program,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    examples=[
        'remember "I prefer terse commit messages"',
        'recall "how should commits be written?"',
        "sync --help",
    ],
)
@click.version_option(package_name="hitherto", message="hitherto %(version)s", help="Show the version.")
@click.pass_context
def program(ctx: click.Context) -> None:
    """One memory for all your AI assistants, on your own machines. Without a command, opens the window."""
    if ctx.invoked_subcommand is None:
        from hitherto_desktop.launch import open_window

        open_window()
