"""The `hitherto` program: the window without arguments, a command with them."""

import gc
import io
import os
import sys


def main() -> None:
    _prepare_streams()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # More spin, and triple the cost on a busy machine.
    try:
        # Neither should wait for the other's imports.
        if len(sys.argv) == 1:
            from hitherto_desktop.launch import open_window

            open_window()
        else:
            _run_command()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception as error:
        # Only now, so that --help loads nothing of the core.
        from hitherto.errors import HithertoError
        from hitherto_desktop.cli.output import warn

        if not isinstance(error, HithertoError):
            raise
        warn(f"Error: {error}")
        raise SystemExit(1) from None


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed, or the program has no console.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    # On Windows, pipes and files would get a legacy code page, which cannot hold most scripts.
    encoding = "utf-8" if sys.platform == "win32" else None
    if encoding and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _run_command() -> None:
    # Most commands are over in a moment, and need not spend it looking for garbage.
    gc.set_threshold(50_000)
    from hitherto_desktop.cli.exits import run

    code = run(sys.argv[1:])
    gc.freeze()
    raise SystemExit(code)


if __name__ == "__main__":
    main()
