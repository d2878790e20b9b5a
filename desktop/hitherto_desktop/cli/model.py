"""`model`: the embedding model of this device."""

import click

from hitherto.models.model_files import known_models
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import index, opened

model = Group("model", alone="list", help="Choose or download this device's embedding model.")


@model.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the models that can be downloaded."""
    models = list(known_models().values())
    if as_json:
        return print_json(models)
    print_table(["name", "mb", "about"], ([m.name, str(m.megabytes), m.description] for m in models))


@model.command("use")
@click.argument("name", help="From `model list`, or a folder with an ONNX model.")
def use(name: str) -> None:
    """Switch to another model, and embed all memories with it."""
    with opened() as memories:
        memories.embedder.choose(name, memories.embedder.on_download)
        index(memories)
        say(f"This device now uses {memories.embedder.name}.")


@model.command("download")
def download() -> None:
    """Download the model now, and catch up on what was stored without it."""
    with opened() as memories:
        memories.embedder.load()
        index(memories)
        say(f"{memories.embedder.name} is ready.")
