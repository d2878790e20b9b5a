"""The stopwatches that the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

HITHERTO = [sys.executable, "-m", "hitherto_desktop"]


class Seconds(NamedTuple):
    cpu: float
    clock: float


def timed(work: Callable[[], object]) -> Seconds:
    clock, cpu = time.perf_counter(), time.process_time()
    work()
    return Seconds(time.process_time() - cpu, time.perf_counter() - clock)


def timed_program(arguments: Sequence[str], environment: dict[str, str]) -> Seconds:
    """From start to exit. Windows reports no child's CPU time, so there both are the clock's."""
    start = time.perf_counter()
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as child:
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode, cpu = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
        else:
            child.wait()
            cpu = time.perf_counter() - start
    if child.returncode:
        raise SystemExit(f"{' '.join(arguments)[:200]} failed.")
    return Seconds(cpu, time.perf_counter() - start)


def middle(runs: Iterable[Seconds]) -> Seconds:
    return Seconds(*map(median, zip(*runs, strict=True)))


def as_installed(home: Path, bytecode: Path) -> dict[str, str]:
    """An installed program has its bytecode and buffers its output, whatever this environment says."""
    return os.environ | {
        "HITHERTO_HOME": str(home),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONUNBUFFERED": "",
        "PYTHONPYCACHEPREFIX": str(bytecode),
    }


def peak_megabytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset >> 20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
