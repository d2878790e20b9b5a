"""`config`: where things are, and how this device is set up."""

from hitherto.home import cache_folder
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened


@command("config")
@options.as_json
def config(as_json: bool) -> None:
    """Show where the store is and how this device is set up."""
    from hitherto_sync import Sync

    with opened() as memories:
        llm = memories.llm.config
        settings = {
            "home": memories.home,
            "cache": cache_folder(),
            "model": memories.embedder.name,
            "llm": llm and f"{llm.model} at {llm.url}",
            "sync": Sync(memories).status().folder,
        }
    if as_json:
        return print_json(settings)
    changed_with = ["$HITHERTO_HOME", "$HITHERTO_CACHE", "hitherto model", "hitherto llm", "hitherto sync"]
    rows = (
        [name, how, str(value or "off")]
        for (name, value), how in zip(settings.items(), changed_with, strict=True)
    )
    print_table(["setting", "change with", "value"], rows)
