"""The quick commands against an empty Python program, on stores of several sizes.

python -m benchmarks.commands [--sizes 0 1000 10000 100000] [--kept FOLDER] [--runs 9]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stores import copy_of_store

_COMMANDS = ["--help", "context", "list --limit 100", "list", "list --json"]


def timed(arguments: list[str], environment: dict[str, str]) -> tuple[float, float]:
    """Milliseconds of CPU and on the clock. Windows reports no child's CPU time, so both are the clock's."""
    start = time.perf_counter()
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as child:
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode, cpu = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
        else:
            child.wait()
            cpu = time.perf_counter() - start
    if child.returncode:
        raise SystemExit(f"{arguments} failed.")
    return 1000 * cpu, 1000 * (time.perf_counter() - start)


def measure(home: Path, bytecode: Path, runs: int) -> None:
    # An installed program has its bytecode, whatever this environment says about writing it.
    environment = os.environ | {
        "HITHERTO_HOME": str(home),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONUNBUFFERED": "",
        "PYTHONPYCACHEPREFIX": str(bytecode),
    }
    programs = {"python -c pass": [sys.executable, "-c", "pass"]} | {
        command: [sys.executable, "-m", "hitherto_desktop", *command.split()] for command in _COMMANDS
    }
    # Interleaved. The first round writes the bytecode and takes the day's snapshot.
    rounds = [[timed(each, environment) for each in programs.values()] for _ in range(runs + 1)][1:]
    medians = [
        [statistics.median(kind) for kind in zip(*each, strict=True)] for each in zip(*rounds, strict=True)
    ]
    base_cpu, base_wall = medians[0]
    for name, (cpu, wall) in zip(programs, medians, strict=True):
        print(
            f"  {name:18} CPU {cpu:6.0f} ms {cpu / base_cpu:6.1f}x"
            f"   clock {wall:6.0f} ms {wall / base_wall:6.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 1_000, 10_000])
    parser.add_argument("--kept", type=Path, help="Where to keep the built stores for later runs.")
    parser.add_argument("--runs", type=int, default=9)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for size in given.sizes:
            print(f"{size:,} memories")
            home = (
                copy_of_store(size, given.kept or scratch, scratch / str(size)) if size else scratch / "empty"
            )
            measure(home, scratch / "bytecode", given.runs)


if __name__ == "__main__":
    main()
