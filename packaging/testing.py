"""What the tests of this folder share. ctest sets their environment."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["BUILD_DIR"])


def run(*command, status=0, **options):
    """Returns what the command printed, if it ends with that status."""
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != status:
        raise AssertionError(
            f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    return result


class FolderTest(unittest.TestCase):
    """Each test has a folder of its own, whose name has a space."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="shapefuzz test")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
