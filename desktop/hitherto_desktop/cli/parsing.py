"""How commands read their arguments and show their help."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import click

_OPTION_LIKE = re.compile(r"--?[A-Za-z][\w-]*(=\S*)?")

Function = Callable[..., None]


class _WithExamples(click.Command):
    def __init__(self, *arguments: Any, examples: Sequence[str] = (), **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.examples = examples

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                formatter.write("".join(f"  hitherto {example}\n" for example in self.examples))


class Command(_WithExamples):
    """What cannot be an option, such as "- a list item" or "-5 is cold", is text without a `--` before it."""

    allow_extra_args = True  # To refuse them with a remedy.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_text = any(isinstance(each, click.Argument) for each in self.params)
        try:
            extra = super().parse_args(ctx, self._options_first(args))
        except click.NoSuchOption as error:
            if takes_text and not error.possibilities:
                ctx.fail(f"{error.message} If it is text, put -- before it.")
            raise
        if extra:
            remedy = " Put text of several words in quotes." * takes_text
            ctx.fail(f"Did not expect {' '.join(extra)[:80]!r}.{remedy}")
        return extra

    def _options_first(self, args: list[str]) -> list[str]:
        declared = [each for each in self.params if isinstance(each, click.Option)]
        with_value = {name for each in declared if not each.is_flag for name in each.opts}
        options: list[str] = []
        texts: list[str] = []
        rest = iter(args)
        for word in rest:
            if word == "--":
                texts += rest
            elif word in with_value:
                if (value := next(rest, None)) is None:
                    return [word]  # For click to say that its value is missing.
                options += [word, value]
            elif word.partition("=")[0] in with_value or _OPTION_LIKE.fullmatch(word):
                options.append(word)
            else:
                texts.append(word)
        return [*options, "--", *texts]


class Group(_WithExamples, click.Group):
    """Without a subcommand, it runs the one named `alone`."""

    command_class = Command

    def __init__(self, *arguments: Any, alone: str | None = None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.alone = alone
        if alone:
            self.subcommand_metavar = "[COMMAND] [ARGS]..."

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self.alone and (not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)):
            args = [self.alone, *args]
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [
            (name, each.get_short_help_str(limit=200) + " (default)" * (name == self.alone))
            for name, each in self.commands.items()
        ]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def command(name: str, examples: Sequence[str] = ()) -> Callable[[Function], Command]:
    return click.command(name, cls=Command, examples=examples)
