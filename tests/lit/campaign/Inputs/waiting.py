"""A failure is on disk from when it is seen, and ends in a finding or is listed as not having come back."""
import shutil

from harness import *

# It miscompiles a batch at once, and waits with a lone program, as a reduction has, while ./gate is there.
script("opt", f"""[[ $1 == --version ]] && exec opt --version
program=$(cat)
[[ $program == *'@f('* && -e {Path.cwd()}/gate ]] && exec sleep 1000
[[ $program == *'@f('* && $FORGETS ]] && BUGS=
{PLANTED}/opt-planted "$@" <<<"$program"
""")
JOB = ["fuzz", "--passes", "simplifycfg", "--opt", "./opt", "--compiler-timeout", "900"]
SHIFTS = ["--corpus", f"{PLANTED}/shifts", "--runs", "2"]
os.environ["BUGS"] = "ashr"


def accounts(folder):
    stats = load(f"{folder}/stats.json")
    return [stats[key] for key in ["failures", "triaged", "unreduced", "unreproduced"]]


def waiting(folder):
    return list(Path(folder).glob("queue/*/*.json"))


# The time is up before the reduction ends.
Path("gate").touch()
assert "1 unreduced" in run(*JOB, *SHIFTS, "--time", "1", "--out", "late", exits=(1,))
unreduced, = Path("late/findings").iterdir()
assert "ashr" in (unreduced / "before.ll").read_text() and "lshr" in (unreduced / "after.ll").read_text()
assert load(unreduced / "finding.json")["regression"]
assert not load(unreduced / "finding.json")["reduced"] and accounts("late") == [1, 0, 1, 0]

# The run is killed.
fuzzer = start(*JOB, *SHIFTS, "--out", "killed")
eventually(lambda: waiting("killed"))
fuzzer.kill()
fuzzer.wait()
Path("gate").unlink()
run("repro", "killed", "--opt", "./opt", exits=(1,))

# A run without that compiler leaves it waiting, a merge takes it along, and the next run reduces it.
run("fuzz", "--passes", "simplifycfg", "--reduce-only", "--out", "late")
run("merge", "killed", "--out", "merged")
assert len(waiting("late")) == len(waiting("merged")) == 1 and names("merged/findings") == [unreduced.name]
for folder in ["late", "killed"]:
    run(*JOB, "--reduce-only", "--out", folder, exits=(1,))
    assert [name.startswith("wrong-simplifycfg") for name in names(f"{folder}/findings")] == [True]
    assert not waiting(folder)

assert "did not come back" in run(*JOB, *SHIFTS, "--out", "flaky", exits=(1,), FORGETS="yes")
assert accounts("flaky") == [1, 0, 0, 1] and not names("flaky/findings")
run("report", "flaky")
assert load("flaky/report/report.json")["unreproduced"] == names("flaky/unreproduced") != []

# A campaign's next night goes on with its queue, on whichever shard.
Path("night.conf").write_text(f"""[campaign]
jobs = 1
opt = ./opt
[job shifts]
passes = simplifycfg
corpus = {PLANTED}/shifts
flags = --runs 2 --compiler-timeout 900
""")
Path("gate").touch()
campaign = start("campaign", "night.conf", "--out", "home")
eventually(lambda: waiting("home"))
campaign.terminate()
campaign.wait()
Path("gate").unlink()
assert [name.split("-")[0] for name in statuses("home")] == ["unreduced"]
record = load("home/campaign.json")
record["nights"][-1]["finished"] = True
Path("home/campaign.json").write_text(json.dumps(record))
shutil.copytree("home", "shard")
shutil.copytree("home", "lost-shard")
run("campaign", "night.conf", "--out", "shard", "--slices", "1", exits=(1,))
run("merge", "lost-shard", "shard", "--out", "home")
run("report", "home")
assert [name.split("-")[0] for name in statuses("home")] == ["wrong"] and not waiting("home")
assert len(names("home/report/findings")) == 1

# A crash that takes two programs of a batch is kept too.
script("opt", """[[ $1 == --version ]] && exec opt --version
program=$(cat)
[[ $program == *' ashr '* && $program == *' shl '* ]] && kill -SEGV $$
opt "$@" <<<"$program"
""")
run(*JOB, *SHIFTS, "--out", "together", exits=(1,))
program, = [path.read_text() for path in Path("together").glob("findings/crash-*/before.ll")]
assert " ashr " in program and " shl " in program and accounts("together") == [1, 1, 0, 0]
