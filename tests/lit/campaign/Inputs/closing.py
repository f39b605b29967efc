"""A finding is closed only when it is shown to be fixed, and another bug never takes its place."""
import re
import sys

from harness import *

OPT = f"{PLANTED}/opt-planted"


def night(bugs, exits=1, config=f"{PLANTED}/shifts.conf", folder="out"):
    return run("campaign", config, "--out", folder, *WHOLE_NIGHT, exits=(exits,), BUGS=bugs)


def row(name, folder="out"):
    return next(row for row in load(f"{folder}/report/report.json")["findings"] if row["id"] == name)


night("ashr")
first, = statuses("out")
reproducer = Path("out/findings", first, "before.ll").read_text()
night("ashr")
assert statuses("out") == {first: "still failing"}

# With its function gone, nothing was checked.
assert "undecided" in run("repro", "out", "--opt", OPT, exits=(3,), BUGS="ashr,drop")
night("ashr,drop")
assert statuses("out") == {first: "still failing"} and "undecided" in row(first)["note"]

# Nor was anything if the output cannot be run.
script("opaque", 'opt "$@" | sed -E "s/= ashr i32 .*/= call i32 asm \\"\\", \\"=r\\"()/"\n')
assert "undecided" in run("repro", "out", "--opt", "./opaque", exits=(3,))

# The manual's script for git bisect skips such a build.
manual = Path(sys.argv[1], "docs/campaigns.md").read_text()
bisect = re.search(r"git bisect run sh -c '.*?\n(.*?)'", manual, re.S)[1]
bisect = bisect.replace("~/finding", f"out/findings/{first}").replace("build/bin/opt", OPT)
for bugs, status in [("ashr", 1), ("ashr,drop", 125), ("", 0)]:
    assert subprocess.run(["sh", "-c", bisect], env={**os.environ, "BUGS": bugs},
                          capture_output=True, check=False).returncode == status

night("shl")
second, = statuses("out").keys() - {first}
assert statuses("out") == {first: "fixed", second: "new"}
assert Path("out/findings", first, "before.ll").read_text() == reproducer
assert load("out/report/report.json")["findings"][0]["id"] == second

# Without the job and its compiler, nothing can be said.
Path("other.conf").write_text("[campaign]\njobs = 1\n[job other]\npasses = dce\nflags = --runs 2\n")
night("", config="other.conf")
assert statuses("out")[second] == "still failing" and "no job has the compiler" in row(second)["note"]
night("", exits=0)
assert statuses("out") == {first: "fixed", second: "fixed"}

# It is not fixed while one of its examples fails.
plant("examples", "ours", passes="sink")
plant("examples/findings/ours", "more", before=reproducer, passes="sink")
Path("examples/findings/ours/findings").rename("examples/findings/ours/examples")
run("repro", "examples", "--opt", OPT, exits=(1,), BUGS="ashr")
run("repro", "examples", "--opt", OPT, BUGS="")

# The same rewrite is another bug if the old finding's program no longer shows it.
script("opt", 'opt "$@" | sed -E "/ $TYPE /s/= ashr /= lshr /"\n')
for width in ["i32", "i64"]:
    Path("program.ll").write_text((PLANTED / "shifts/ashr.ll").read_text().replace("i32", width))
    run("fuzz", "--passes", "sink", "--opt", "./opt", "--corpus", "program.ll", "--runs", "1",
        "--out", "widths", exits=(1,), TYPE=width)
assert len(names("widths/findings")) == 2
