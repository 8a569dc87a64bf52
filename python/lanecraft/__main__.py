"""The `lanecraft` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would run only once the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["lanecraft", *sys.argv[1:]], [sys.executable, "-P", "-m", "lanecraft"])


if __name__ == "__main__":
    sys.exit(main())
