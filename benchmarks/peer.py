"""mcp-memory-service, set up at its fastest: ONNX embeddings without padding, and no network features."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from huggingface_hub import hf_hub_download
from mcp import StdioServerParameters

from benchmarks.facts import stored_facts

_MODEL_FILES = ["onnx/model.onnx", "config.json", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]
_BULK_LOAD = """
import asyncio, json, os, sys
from mcp_memory_service.models.memory import Memory
from mcp_memory_service.storage.sqlite_vec import SqliteVecMemoryStorage
from mcp_memory_service.utils.hashing import generate_content_hash

async def load(texts):
    storage = SqliteVecMemoryStorage(os.environ["MCP_MEMORY_SQLITE_PATH"])
    await storage.initialize()
    for start in range(0, len(texts), 64):
        await storage.store_batch([Memory(t, generate_content_hash(t)) for t in texts[start : start + 64]])
    assert (await storage.get_stats())["total_memories"] > 0.99 * len(texts)
    await storage.close()

asyncio.run(load(sorted(json.load(sys.stdin), key=len)))
"""


class Peer:
    def __init__(self, python: Path, kept: Path) -> None:
        """`python` is that of an environment with `mcp-memory-service[sqlite]` and `tokenizers<1`."""
        self._python = python
        self._kept = kept
        self._home = kept / "peer-home"
        model = self._home / ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx"
        if not model.exists():
            model.mkdir(parents=True)
            for name in _MODEL_FILES:
                shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), model / Path(name).name)
            tokenizer = json.loads((model / "tokenizer.json").read_text("utf-8"))
            (model / "tokenizer.json").write_text(json.dumps(tokenizer | {"padding": None}), "utf-8")

    def server(self, size: int, folder: Path) -> StdioServerParameters:
        """On a fresh copy of a store of that size."""
        built = self._kept / f"peer-{size}"
        if not built.exists():
            unfinished = built.with_suffix(".unfinished")
            unfinished.mkdir(exist_ok=True)
            subprocess.run(
                [self._python, "-c", _BULK_LOAD],
                input=json.dumps(stored_facts(size)).encode(),
                env=self._environment(unfinished),
                check=True,
            )
            unfinished.rename(built)
        shutil.copytree(built, folder)
        command = str(self._python.with_name("memory"))
        return StdioServerParameters(command=command, args=["server"], env=self._environment(folder))

    def _environment(self, folder: Path) -> dict[str, str]:
        return os.environ | {
            "HOME": str(self._home),
            "MCP_MEMORY_STORAGE_BACKEND": "sqlite_vec",
            "MCP_MEMORY_USE_ONNX": "1",
            "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD": "0",
            "MCP_MDNS_ENABLED": "false",
            "MCP_HTTP_ENABLED": "false",
            "MCP_MEMORY_BASE_DIR": str(folder),
            "MCP_MEMORY_SQLITE_PATH": str(folder / "m.db"),
            "ORT_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "1",
        }
