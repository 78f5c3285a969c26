"""Runs the program that ROLLCAST names."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


def command(*arguments):
    return [os.environ["ROLLCAST"], *map(str, arguments)]


def run(*arguments, launcher=(), **settings):
    return subprocess.run(
        [*launcher, *command(*arguments)], capture_output=True, text=True, check=False, **settings
    )


def results(*arguments, **settings):
    done = run(*arguments, "--json", **settings)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout)


class InAFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


# AddressSanitizer reserves terabytes of addresses.
limits_memory = unittest.skipIf(os.environ.get("SANITIZED"), "under AddressSanitizer")
