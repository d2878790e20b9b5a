"""The `hitherto` program: the window without arguments, a command with them."""

import io
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    from hitherto.errors import HithertoError

    try:
        # Neither should wait for the other's imports.
        if len(sys.argv) == 1:
            from hitherto_desktop.launch import open_window

            open_window()
        else:
            from hitherto_desktop.cli import app

            app(prog_name="hitherto")
    except HithertoError as error:
        from hitherto_desktop.cli.output import warn

        warn(f"Error: {error}")
        raise SystemExit(1) from None


if __name__ == "__main__":
    main()
