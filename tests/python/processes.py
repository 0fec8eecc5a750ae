"""Runs Python in another process, with the same ulpgate."""

import os
import subprocess
import sys
from pathlib import Path

import ulpgate


def python(*arguments, cwd=None, **variables):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    paths = [str(Path(ulpgate.__file__).absolute().parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = inherited | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, text=True, capture_output=True, timeout=300)


def program(*arguments, cwd=None):
    return python("-m", "ulpgate", *arguments, cwd=cwd)
