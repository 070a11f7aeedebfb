"""The `bezzel` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Run the command line, and end the process."""
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.main(["bezzel", *sys.argv[1:]])


if __name__ == "__main__":
    main()
