"""What the campaign tests share. Each runs in a folder of its own."""
import json
import os
import subprocess
import time
from pathlib import Path

# This built-in pass lacks two precautions on purpose, so fuzzing it finds something at once.
FAULTY = "wc-select-to-branch<as-reviewed>"
# A job's first slice is a short trial; the second ends on the job's --runs, however slow the machine.
WHOLE_NIGHT = ["--slices", "2"]
PLANTED = Path(__file__).parent / "planted"
ADDITION = "define i32 @f(i32 %a, i32 %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n"


def run(*arguments, exits=(0,), **environment):
    done = subprocess.run(["wavecheck", *arguments], capture_output=True, text=True, check=False,
                          env={**os.environ, **environment})
    assert done.returncode in exits, (arguments, done)
    return done.stdout + done.stderr


def start(*arguments):
    return subprocess.Popen(["wavecheck", *arguments], stdout=subprocess.PIPE, text=True)


def load(path):
    return json.loads(Path(path).read_text())


def last_night(folder):
    return load(f"{folder}/campaign.json")["nights"][-1]


def statuses(folder):
    return {row["id"]: row["status"] for row in load(f"{folder}/report/report.json")["findings"]}


def names(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


def script(name, text):
    Path(name).write_text("#!/usr/bin/env bash\nset -o pipefail\n" + text)
    Path(name).chmod(0o755)


def eventually(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.02)
    raise TimeoutError(condition)


def processes_in(folder):
    """The ids of the processes that work in the folder."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            arguments = (entry / "cmdline").read_text(errors="replace").split("\0")
        except OSError:
            continue
        if any(str(Path(folder).resolve()) + "/" in argument for argument in arguments):
            found.append(int(entry.name))
    return found


def plant(folder, name, before=ADDITION, after=None, **fields):
    """Writes a finding by hand."""
    path = Path(folder, "findings", name)
    path.mkdir(parents=True)
    (path / "before.ll").write_text(before)
    if after:
        (path / ("after.s" if "llc_args" in fields else "after.ll")).write_text(after)
    (path / "finding.json").write_text(
        json.dumps({"format": 1, "kind": "wrong", "signature": name, **fields}))
