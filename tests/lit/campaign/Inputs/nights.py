"""A finding is new, then still failing, fixed and back again, as the compiler changes."""
from harness import *

Path("opt").write_text('#!/bin/sh\nopt "$@" | sed -f "$(dirname "$0")/fault"\n')
Path("opt").chmod(0o755)
Path("night.conf").write_text(
    "[campaign]\njobs = 1\nopt = ./opt\n[job dce]\npasses = dce\nflags = --runs 2\n")


def night(is_faulty):
    Path("fault").write_text("/%r = add i32 %a, %b$/s/add/sub/\n" if is_faulty else "")
    run("campaign", "night.conf", "--out", "out", "--slices", "1",
        exits=(1,) if is_faulty else (0,))
    return statuses("out")["ours"]


Path("out").mkdir()
Path("out/campaign.lock").touch()
plant("out", "ours", passes="dce")
run("report", "out")
assert statuses("out")["ours"] == "new"
assert [night(True), night(False), night(True)] == ["still failing", "fixed", "back again"]
assert last_night("out")["number"] == 3
