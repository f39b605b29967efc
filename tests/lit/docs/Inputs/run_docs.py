"""Holds the manual to the product.

The commands of each `console` block run, and the block's other lines must appear in their output,
in order, with "..." for anything. In every block, the flags given to wavecheck must exist.
"""
import functools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(sys.argv[1])


@functools.cache
def help_text(command):
    return subprocess.run(["wavecheck", command, "--help"], capture_output=True, text=True,
                          check=False).stdout


def unknown_flags(block):
    for line in block.replace("\\\n", " ").splitlines():
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"|#.*", "", line)
        for call in re.finditer(r"(?:^|[\s/(])(?:wavecheck +([a-z]+)|validate) ([^|;&]*)", unquoted):
            command = call[1] or "validate"
            for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", call[2]):
                if not re.search(rf"{flag}(?![\w-])", help_text(command)):
                    yield f"{command} has no {flag}"


def wrong_output(block, folder):
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, *expected = re.split(r"(?<![\\|])\n", example)
        done = subprocess.run(["bash", "-c", command], cwd=folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, check=False)
        pattern = ".*?".join(re.escape(" ".join(part.split()))
                             for line in expected for part in line.split("..."))
        failed = done.returncode not in (0, 1, 3) and "error" not in pattern
        if failed or not re.search(pattern, " ".join(done.stdout.split())):
            yield f"$ {command}\nexited with {done.returncode} and printed:\n{done.stdout}"


def problems(page):
    text = page.read_text()
    with tempfile.TemporaryDirectory() as folder:
        for name in ["examples", "seeds", "crashes", "nightly", "tests"]:
            Path(folder, name).symlink_to(ROOT / name)
        Path(folder, "build").symlink_to(sys.argv[2])
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
            yield from unknown_flags(block) if language in ("sh", "console") else []
            yield from wrong_output(block, folder) if language == "console" else []


found = [f"{page}: {problem}" for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
         for problem in problems(page)]
sys.exit("\n".join(found) or 0)
