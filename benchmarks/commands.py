"""The quick commands against an empty Python program, on stores of several sizes.

python -m benchmarks.commands [--sizes 0 1000 10000 100000] [--keep FOLDER] [--runs 9]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.stores import copy_of_store, store_options
from benchmarks.timing import HITHERTO, as_installed, middle, timed_program

_COMMANDS = ["--help", "context", "list --limit 100", "list", "list --json"]


def measure(environment: dict[str, str], runs: int) -> None:
    programs = {"python -c pass": [sys.executable, "-c", "pass"]} | {
        command: [*HITHERTO, *command.split()] for command in _COMMANDS
    }
    # Interleaved. The first round writes the bytecode and takes the day's snapshot.
    rounds = [[timed_program(each, environment) for each in programs.values()] for _ in range(runs + 1)][1:]
    medians = [middle(each) for each in zip(*rounds, strict=True)]
    base_cpu, base_wall = medians[0]
    for name, (cpu, wall) in zip(programs, medians, strict=True):
        print(
            f"  {name:18} CPU {1000 * cpu:6.0f} ms {cpu / base_cpu:6.1f}x"
            f"   clock {1000 * wall:6.0f} ms {wall / base_wall:6.1f}x"
        )


def main() -> None:
    parser = store_options(__doc__, [0, 1_000, 10_000])
    parser.add_argument("--runs", type=int, default=9)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for size in given.sizes:
            print(f"{size:,} memories")
            home = (
                copy_of_store(size, given.keep or scratch, scratch / str(size)) if size else scratch / "empty"
            )
            measure(as_installed(home, scratch / "bytecode"), given.runs)


if __name__ == "__main__":
    main()
