"""Shards draw different programs, and merge without duplicates, in any order and any number of times."""
import shutil

from harness import *

Path("night.conf").write_text(
    "[campaign]\njobs = 1\n[job a]\npasses = dce\ncorpus = none\nflags = --runs 40\n")


def run_shards(night):
    for shard in "01":
        if Path("home").exists():
            shutil.copytree("home", night + shard)
        run("campaign", "night.conf", "--out", night + shard, "--shard", f"{shard}/3",
            *WHOLE_NIGHT, exits=(0, 1))


def corpus(folder):
    return {path.name for path in Path(folder, "corpus").iterdir()}


def programs(*folders):
    return sum(load(f"{folder}/stats.json")["programs"] for folder in folders)


run_shards("first")
assert corpus("first0") and not corpus("first0") & corpus("first1")
plant("first0", "shared", passes="dce", before=ADDITION + "; longer\n")
plant("first1", "shared", passes="dce")
plant("first1", "alone", passes="dce")
plant("first1", "corrupt", passes="dce", kind="odd")

said = run("merge", "first0", "first2", "--out", "home")
assert "first2: warning: skipped" in said and "merged 1 of 2" in said
for _ in range(2):
    assert "corrupt/finding.json: warning" in run("merge", "first0", "first1", "--out", "home")
    assert programs("home") == programs("first0", "first1") and last_night("home")["number"] == 1
assert corpus("home") == corpus("first0") | corpus("first1")
assert Path("home/findings/shared/before.ll").read_text() == ADDITION + "; longer\n"
assert [path.read_text() for path in Path("home/findings/shared").glob("examples/*/before.ll")] == [ADDITION]
run("report", "home")
assert statuses("home") == {"shared": "new", "alone": "new"}

# The third shard is lost right after it copied the first night.
run_shards("second")
shutil.copytree("home", "second2")
run("merge", "second2", "second0", "second1", "--out", "home")
run("report", "home")
assert statuses("home") == {"shared": "fixed", "alone": "fixed"}
assert programs("home") == programs("second0", "second1") and last_night("home")["number"] == 2
run("merge", "nowhere", "--out", "home", exits=(2,))
