"""Packs the extension for Claude Desktop into dist/, with the official tool. Needs npx."""

import json
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from icons import write_icon

from hitherto.mcp.catalogue import TOOLS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def mcpb(*arguments: str | Path) -> None:
    subprocess.run(
        [shutil.which("npx") or "npx", "--yes", "@anthropic-ai/mcpb@2.1.2", *arguments], check=True
    )


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(HERE / "extension", Path(scratch, "hitherto"))
        shutil.copy(ROOT / "LICENSE", folder)
        write_icon(folder / "icon.png", 512)
        manifest = folder / "manifest.json"
        tools = [{"name": name, "description": tool.description} for name, tool in TOOLS.items()]
        whole = json.loads(manifest.read_bytes()) | {"version": version("hitherto"), "tools": tools}
        manifest.write_text(json.dumps(whole, indent=2), encoding="utf-8")
        mcpb("validate", manifest)
        mcpb("pack", folder, ROOT / f"dist/hitherto-{whole['version']}.mcpb")


if __name__ == "__main__":
    main()
