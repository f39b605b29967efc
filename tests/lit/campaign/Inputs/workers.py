"""A worker that hangs or outgrows its memory is replaced, and a useless job stops the campaign."""
import contextlib
import os
import signal

from harness import *


def configure(campaign="", job="passes = dce"):
    Path("night.conf").write_text(f"[campaign]\njobs = 1\nslice = 1\n{campaign}\n[job a]\n{job}\n")


def freeze_slice():
    """Whether a slice is now stopped. One may end just before the signal reaches it."""
    for worker in processes_in("hung"):
        with contextlib.suppress(OSError):
            os.kill(worker, signal.SIGSTOP)
            if f"T {campaign.pid} " in Path(f"/proc/{worker}/stat").read_text():
                return True
    return False


configure()
campaign = start("campaign", "night.conf", "--out", "hung")
eventually(freeze_slice)
assert any("a: the worker hung" in line for line in campaign.stdout)
assert any(" programs in " in line for line in campaign.stdout)
campaign.terminate()
campaign.wait()
eventually(lambda: not processes_in("hung"))

configure(campaign="memory = 100K")
assert "the worker ran out of memory" in run("campaign", "night.conf", "--out", "fat", exits=(2,))

Path("picky-opt").write_text("""#!/bin/sh
[ "$1" != --version ] || exec opt --version
text=$(cat)
case $text in *define*) echo "error: not today" >&2; exit 1 ;; esac
echo "$text" | opt "$@"
""")
Path("picky-opt").chmod(0o755)
for job in ["passes = gvm", "llc-args = -mcpu=gfx1", "passes = dce\nopt = ./picky-opt",
            "passes = dce\nengine = steam"]:
    configure(job=job)
    assert "job 'a' can check nothing" in run("campaign", "night.conf", "--out", "none", exits=(2,))

configure()
Path("theirs").mkdir()
Path("theirs/stats.json").write_text("mine")
assert "not a campaign's" in run("campaign", "night.conf", "--out", "theirs", exits=(2,))
assert Path("theirs/stats.json").read_text() == "mine"
