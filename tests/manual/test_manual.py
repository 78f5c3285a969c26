"""Holds the manual to what it says. ROLLCAST names the program, and EXAMPLES the manual's C++."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path

from manual import FENCE, PAGES, ROOT, blocks_of, cpp_of, promises

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
FILES = [block for block in BLOCKS if block.file_name]
LINK = re.compile(r"\]\(([^)\s]+)\)")


def place(block):
    return f"{block.page.name}:{block.line}"


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def shown_output(block):
    """The text block that follows `block` at once, or nothing."""
    for before, after in pairwise(BLOCKS):
        if before == block and after.language == "text" and not after.introduction:
            return after.text
    return ""


class Examples(unittest.TestCase):
    def check_promises(self, code, output):
        for promise in promises(code):
            self.assertIn(promise, output)

    def check_commands(self, block, folder):
        shown, printed = shown_output(block), ""
        for command in block.commands:
            done = run(folder, os.environ["ROLLCAST"], *shlex.split(command, comments=True)[1:])
            # A command may fail only if the page shows its message.
            expected = 2 if shown and done.stderr == shown else 0
            self.assertEqual(done.returncode, expected, f"{command}\n{done.stderr}")
            self.check_promises(command, done.stdout)
            printed += done.stdout + done.stderr
        self.assertIn(shown, printed)

    def check_cpp(self, page, folder):
        done = run(folder, os.environ["EXAMPLES"], page.name)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.check_promises("".join(block.text for block in cpp_of(page)), done.stdout)

    def test_each_page_runs_and_prints_what_it_says(self):
        for page in PAGES:
            with tempfile.TemporaryDirectory() as folder:
                for file in FILES:
                    Path(folder, file.file_name).write_text(file.text, encoding="utf-8")
                for block in blocks_of(page):
                    if block.commands:
                        with self.subTest(place(block)):
                            self.check_commands(block, folder)
                if cpp_of(page):
                    with self.subTest(f"the C++ of {page.name}"):
                        self.check_cpp(page, folder)

    def test_each_file_has_a_name_of_its_own_and_is_loaded(self):
        code = [line for block in BLOCKS for line in block.commands]
        code += [block.text for block in BLOCKS if block.language == "cpp"]
        words = re.findall(r"[\w.]+", "\n".join(code))
        names = [file.file_name for file in FILES]
        for block in BLOCKS:
            if block.language == "csv" or block.file_name:
                with self.subTest(place(block)):
                    self.assertTrue(block.file_name, "the paragraph before it names no file")
                    self.assertEqual(names.count(block.file_name), 1)
                    self.assertTrue(block.file_name in words, "no example loads it")

    def test_kernels_are_quoted_from_their_files(self):
        for block in BLOCKS:
            if block.language == "cuda":
                source = block.page.parent / LINK.findall(block.introduction)[-1]
                self.assertIn(block.text, source.read_text(encoding="utf-8"), place(block))

    def test_no_block_escapes_by_its_fence(self):
        known = ("cmake", "cpp", "csv", "cuda", "python", "sh", "text")
        for block in BLOCKS:
            self.assertIn(block.language, known, place(block))
        for page in PAGES:
            self.assertFalse("```" in prose_of(page), f"{page.name} has a fence that is not read")


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_relative_links_and_anchors_resolve(self):
        patterns = ("*.md", "docs/*.md", "bench/**/*.md", "tests/**/*.md")
        for page in (page for pattern in patterns for page in ROOT.glob(pattern)):
            for link in LINK.findall(prose_of(page)):
                if "://" in link:
                    continue
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                with self.subTest(f"{page.name}: {link}"):
                    self.assertTrue(target.exists(), "no such file")
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_map_of_the_api_has_every_public_header_and_no_other(self):
        mapped = set(re.findall(r"`(\w+\.hpp)`", prose_of(ROOT / "docs/cpp.md")))
        self.assertEqual(mapped, {path.name for path in ROOT.glob("include/rollcast/*.hpp")})


if __name__ == "__main__":
    unittest.main()
