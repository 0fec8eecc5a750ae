"""The ulpgate program, with PyTorch, Triton and JAX as further backends."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "lib" / "ulpgate" / "ulpgate"


def main() -> NoReturn:
    # The program starts a framework's worker with this interpreter.
    os.environ["ULPGATE_INTERPRETER"] = sys.executable
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # The program gives this name in the commands that it prints.
    name = str(PROGRAM) if __name__ == "__main__" else sys.argv[0]
    os.execv(PROGRAM, [name, *sys.argv[1:]])


if __name__ == "__main__":
    main()
