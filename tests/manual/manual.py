"""Reads the manual's examples. As a program, it writes the C++ ones to the file that it is given.

| Fence | What is done with it |
| --- | --- |
| cpp | Runs after the first block of docs/cpp.md, and after those above it on its page |
| sh | Its lines that start with `rollcast` run, before the page's C++ |
| csv, text | Is a file for all pages, if the paragraph before it names one in backticks |
| text | Straight after commands, is part of what they print |
| cuda | Quotes the file that the paragraph before it links to, which another test compiles |
| python | Runs in python/tests/test_examples.py |

In any of them, the comment `prints X` promises that X is part of the output.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INCLUDE = re.compile(r"^#include.*", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    introduction: str  # The paragraph before it; empty if it follows another block at once.

    @property
    def file_name(self):
        names = re.findall(r"`(\w+\.(?:csv|mdp|pomdp|txt))`", self.introduction)
        return names[-1] if names and self.language in ("csv", "text") else None

    @property
    def commands(self):
        lines = self.text.replace("\\\n", "").splitlines() if self.language == "sh" else []
        return [line for line in lines if line.startswith("rollcast ")]


def blocks_of(page):
    text, end = page.read_text(encoding="utf-8"), 0
    for fence in FENCE.finditer(text):
        introduction = text[end : fence.start()].strip().split("\n\n")[-1]
        yield Block(page, text.count("\n", 0, fence.start(2)) + 1, *fence.groups(), introduction)
        end = fence.end()


def cpp_of(page):
    """The blocks that make up a page's program, if it has one."""
    opening = next(b for b in blocks_of(ROOT / "docs/cpp.md") if b.language == "cpp")
    own = [block for block in blocks_of(page) if block.language == "cpp"]
    return [opening, *(block for block in own if block != opening)] if own else []


def promises(code):
    return re.findall(r"(?:#|//) prints (.*)", code)


def program():
    """One translation unit, which runs the page that its argument names."""
    includes, body = ["#include <string_view>"], []
    for page in filter(cpp_of, PAGES):
        body.append(f'if (std::string_view(argv[1]) == "{page.name}") {{')
        # Each block opens a scope, so it sees the names of those before it and may reuse them.
        for block in cpp_of(page):
            includes += INCLUDE.findall(block.text)
            body += ["{", f'#line {block.line} "{block.page}"', INCLUDE.sub("", block.text)]
        body.append("}" * len(cpp_of(page)) + " return 0; }")
    return "\n".join([*includes, "int main(int, char** argv) {", *body, "return 1; }\n"])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(program(), encoding="utf-8")
