"""`model`: the embedding model of this device. `config`: where things are."""

from typing import Annotated

import typer

from hitherto.home import cache_folder
from hitherto.models.model_files import known_models
from hitherto_desktop.cli.output import AsJson, print_json, print_table, progress_bar, say
from hitherto_desktop.cli.session import opened

app = typer.Typer(help="Choose or download this device's embedding model.", no_args_is_help=True)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the models that can be downloaded."""
    models = list(known_models().values())
    if as_json:
        return print_json(models)
    print_table(["name", "mb", "about"], ([m.name, str(m.megabytes), m.description] for m in models))


@app.command()
def use(
    name: Annotated[str, typer.Argument(help="From `model list`, or a folder with an ONNX model.")],
) -> None:
    """Switch to another model, and embed all memories with it."""
    with opened() as memories, progress_bar("Embedding") as progress:
        memories.embedder.choose(name, memories.embedder.on_download)
        memories.catch_up(progress)
        say(f"This device now uses {memories.embedder.name}.")


@app.command()
def download() -> None:
    """Download the model now, and catch up on what was stored without it."""
    with opened() as memories, progress_bar("Embedding") as progress:
        memories.embedder.load()
        memories.catch_up(progress)
        say(f"{memories.embedder.name} is ready.")


def config(as_json: AsJson = False) -> None:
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
