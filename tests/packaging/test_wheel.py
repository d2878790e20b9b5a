import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = [ROOT / "core/hitherto", ROOT / "sync/hitherto_sync", ROOT / "desktop/hitherto_desktop"]
EXE = ".exe" if sys.platform == "win32" else ""
OWN_CONNECTION = """
import socket
with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
    client.connect(server.getsockname())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def place(name, environment):
    return Path(sysconfig.get_path(name, "venv", {"base": environment, "platbase": environment}))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, tmp_path):
    """An environment with the wheel. It borrows the dependencies, so that it needs no download."""
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=sys.platform != "win32")
    python = place("scripts", environment) / f"python{EXE}"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    libraries = place("purelib", environment)
    borrowing = f"import site; site.addsitedir({sysconfig.get_path('purelib')!a})"
    (libraries / "borrowed.pth").write_text(borrowing, encoding="ascii")
    shutil.copy(Path(__file__).with_name("network_watch.py"), libraries / "sitecustomize.py")
    return environment


def can_trace():
    command = ["strace", "--seccomp-bpf", "-f", "--trace=connect", "true"]
    return shutil.which("strace") and not subprocess.run(command, capture_output=True, check=False).returncode


def observed(environment, *command):
    """The Python processes that started, and all use of the network by them or by native code."""
    notes, trace = environment / "notes.txt", environment / "trace.txt"
    for file in (notes, trace):
        file.write_bytes(b"")
    tracer = ["strace", "--seccomp-bpf", "-f", "-o", trace, "--trace=connect,sendto,sendmsg,sendmmsg"]
    run(*(tracer if can_trace() else ()), *command, cwd=environment)
    lines = [line for file in (notes, trace) for line in file.read_text(encoding="utf-8").splitlines()]
    started = [line for line in lines if line.startswith("started")]
    return started, [line for line in lines if line.startswith("network") or "AF_INET" in line]


def test_the_wheel_holds_the_three_packages_whole_and_nothing_else(wheel):
    wanted = {
        path.relative_to(package.parent).as_posix()
        for package in PACKAGES
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with ZipFile(wheel) as archive:
        held = set(archive.namelist())
    about = {name for name in held if ".dist-info/" in name}
    assert held - about == wanted
    assert "hitherto/models/judge_model/NOTICE" in held
    assert {"LICENSE", "NOTICE"} <= {Path(name).name for name in about}


def test_the_installed_wheel_does_the_main_job_without_the_network(installed):
    python, command, window = (
        place("scripts", installed) / f"{name}{EXE}" for name in ("python", "hitherto", "hitherto-window")
    )
    _, seen = observed(installed, python, "-c", OWN_CONNECTION)
    assert len(seen) == (2 if can_trace() else 1), "Each watch must notice a connection."

    smoke = ROOT / "packaging/smoke.py"
    started, seen = observed(installed, sys.executable, smoke, command, "--window", window)
    for part in ("remember", "mcp --client", "sync join", "hitherto-window"):
        assert any(part in line for line in started), f"{part} was not watched"
    assert seen == []
