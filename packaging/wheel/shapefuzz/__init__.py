"""Starts the programs that the wheel carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    script = Path(sys.argv[0]).absolute()
    # IREE's wheels put their programs beside ours, which need not be on PATH.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(script.parent)])
    # Python ignores these, and a program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).parent / "bin" / script.name
    os.execv(program, [str(program), *sys.argv[1:]])
