"""Reads the Markdown pages, and runs their examples. docs/development.md has the rules."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]

FENCED = re.compile(
    r"(?P<excuse>^ *<!-- not run: .+ -->\n)?"
    r"^(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>.*)\n"
    r"(?P<text>(?:.*\n)*?) *(?P=fence)$",
    re.M,
)
FILE_NAME = re.compile(r"(?:#|--|/\*) ([\w/]+\.\w+)(?: \*/)?\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


class Block(NamedTuple):
    language: str
    text: str
    line: int  # of the page, on which the text starts

    @property
    def file_name(self):
        named = FILE_NAME.match(self.text)
        return named and named[1]


def pages():
    listed = run(["git", "ls-files", "-co", "--exclude-standard", "*.md"], ROOT)
    return [name for name in listed.splitlines() if (ROOT / name).exists()]


def blocks_to_run(page):
    assert not re.search(r"^[ >]*(```|~~~)", FENCED.sub("", page), re.M), "a fence is not closed"
    return [
        Block(
            found["language"],
            re.sub(f"(?m)^{found['indent']}", "", found["text"]),
            page.count("\n", 0, found.start("text")) + 1,
        )
        for found in FENCED.finditer(page)
        if not found["excuse"]
    ]


def run(command, folder, environment=None):
    """Gives what a command, which must succeed, wrote to both its outputs."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}"
    return done.stdout


def compare(printed, shown, where):
    """`...` stands for any text within a line or, on a line of its own, for any lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown
    )
    assert re.fullmatch(pattern, printed), "\n".join([where, "shows:", *shown, "prints:", printed])


class Reader:
    """Follows one page, in a folder that looks like a built checkout."""

    def __init__(self, folder, python=sys.executable):
        assert (ROOT / "build/jibe").exists(), "the examples need build/, which scripts/test makes"
        for name in ["build", "examples", "include", "scripts"]:
            (folder / name).symlink_to(ROOT / name)
        self.folder = folder
        self.python = python
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("JIBE_", "XDG_"))
        }
        programs = f"{ROOT}/build:{os.path.dirname(python)}:{os.environ['PATH']}"
        self.environment |= {"HOME": str(folder), "PATH": programs}

    def follow(self, page):
        blocks = blocks_to_run(page)
        for position, block in enumerate(blocks):
            if block.file_name:
                self.save(block, blocks[position + 1 :])
            elif block.language == "console":
                self.run_console(block)
            elif block.language == "c":
                self.run_c(block)
            else:
                assert block.language == "python", f"line {block.line}: nothing runs this block"
        self.run_python(blocks)

    def run(self, *command):
        return run(command, self.folder, self.environment)

    def save(self, block, later):
        path = self.folder / block.file_name
        # CMake is the one tool that finds its file without being told the name.
        mention = re.compile(rf"\b{'cmake' if block.language == 'cmake' else path.stem}\b")
        assert any(mention.search(each.text) for each in later), f"nothing uses {block.file_name}"
        assert path.resolve().is_relative_to(self.folder), f"{block.file_name} is in the checkout"
        path.parent.mkdir(exist_ok=True)
        path.write_text(block.text)

    def run_console(self, block):
        before, *parts = COMMAND.split(block.text)
        assert parts and not before, f"line {block.line}: a console block starts with '$ '"
        commands, shown = parts[::2], parts[1::2]
        # One shell runs them all. After each, it writes the status between NULs and restores it.
        report = "\nstatus=$?; printf '\\0%d\\0' $status; (exit $status)\n"
        results = self.run("bash", "-c", report.join([*commands, "true"])).split("\0")
        following = [*commands[1:], None]
        for command, lines, printed, status, after in zip(
            commands, shown, results[:-1:2], results[1::2], following, strict=True
        ):
            where = f"line {block.line}: $ {command}"
            assert status == "0" or after == "echo $?", f"{where} failed:\n{printed}"
            compare(printed, lines.splitlines(), where)

    def run_c(self, block):
        (self.folder / "block.c").write_text(f"#line {block.line}\n{block.text}")
        strict = ["-std=c11", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror"]
        jibe = ["-Iinclude", "-Iexamples", "-Lbuild", "-ljibe", "-Wl,-rpath,build"]
        self.run("cc", *strict, "block.c", *jibe, "-o", "block")
        shown = re.findall(r"(?:printf|puts)\(.*\); +/\* (.*) \*/", block.text)
        compare(self.run("./block"), shown, f"line {block.line}: the program")

    def run_python(self, blocks):
        program = ""
        for block in blocks:
            if block.language == "python" and not block.file_name:
                # So that a traceback gives the page's line numbers.
                program += "\n" * (block.line - 1 - program.count("\n")) + block.text
        if program:
            (self.folder / "page.py").write_text(program)
            shown = re.findall(r"print\(.*\)  # (.*)", program)
            compare(self.run(self.python, "page.py"), shown, "the page's Python")


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    """The links to files of the tree, each as its path and its anchor."""
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text()))
    for target in re.findall(r"\]\((?!\w+:)([^)]*)\)", prose):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def broken_links(page):
    return [
        f"{path.name}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path.read_text()))
    ]
