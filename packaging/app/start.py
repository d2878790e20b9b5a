"""What both of the standalone app's programs run."""

import os
import sys

from hitherto_desktop.__main__ import main

if sys.platform == "linux":
    # The app's own libraries must not be forced on the programs that it starts, such as git.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So a copy of the app that it starts finds them again.

main()
