"""The `hitherto` program: the window without arguments, a command with them."""

import io
import sys


def main() -> None:
    # On Windows, pipes and files would get a legacy code page, which cannot hold most scripts.
    encoding = "utf-8" if sys.platform == "win32" else None
    if encoding and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        # Neither should wait for the other's imports.
        if len(sys.argv) == 1:
            from hitherto_desktop.launch import open_window

            open_window()
        else:
            from hitherto_desktop.cli.exits import run

            raise SystemExit(run(sys.argv[1:]))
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


if __name__ == "__main__":
    main()
