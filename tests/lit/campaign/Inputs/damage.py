"""A merge keeps every finding, and damage to one file costs nothing else."""
import shutil
import sys

from harness import *

ROOT = Path(sys.argv[1])
CRASHES = [path.parent.name for path in sorted(ROOT.glob("crashes/*/finding.json"))]
NIGHT = ["campaign", f"{PLANTED}/shifts.conf", *WHOLE_NIGHT, "--out"]


def merge_shards():
    return subprocess.run([ROOT / "nightly/campaign.sbatch", "--merge", "home", "shards"],
                          capture_output=True, text=True, check=True).stderr


# They stay apart in one folder, and also when each comes from a folder of its own.
for name in CRASHES:
    shutil.copytree(ROOT / "crashes" / name, f"together/findings/{name}")
    shutil.copytree(ROOT / "crashes" / name, f"apart/{name}/findings/{name}")
for _ in range(2):
    run("merge", "together", "--out", "all")
    assert names("all/findings") == CRASHES
subprocess.run(["diff", "-r", "-x", "evidence.json", "together/findings", "all/findings"], check=True)
run("merge", *Path("apart").iterdir(), "--out", "each")
assert names("each/findings") == CRASHES

run(*NIGHT, "shards/shard-0", exits=(1,), BUGS="ashr")
run(*NIGHT, "shards/shard-1", exits=(1,), BUGS="shl")
found = sorted(names("shards/shard-0/findings") + names("shards/shard-1/findings"))
Path("shards/shard-1/campaign.json").write_text("")
# An older wavecheck kept the findings of a running slice here.
plant("shards/shard-1/work/shifts.0", "stranded", passes="dce")
shutil.copytree("shards/shard-0", "shards/shard-2")
plant("shards/shard-2", "newer", passes="dce", format=2)
said = merge_shards()
assert "shard-1/campaign.json" in said and "still in shards" in said
assert sorted(statuses("home")) == ["stranded", *found] and set(statuses("home").values()) == {"new"}
assert Path("home/findings", found[0], "unreduced.ll").exists()
assert names("shards") == ["shard-2"] and "newer" in names("shards/shard-2/findings")
assert "newer" in Path("home/report/index.html").read_text()
shutil.rmtree("shards/shard-2/findings/newer")
merge_shards()
assert not Path("shards").exists() and len(statuses("home")) == 3

Path("home/findings/stranded/finding.json").write_text("")
plant("home", "newer", passes="dce", format=2)
said = run(*NIGHT, "home", exits=(1,), BUGS="ashr,shl")
assert "stranded/finding.json" in said and "set aside" in said
assert Path("home/damaged/stranded/before.ll").read_text() == ADDITION
assert statuses("home") == {name: "still failing" for name in ["newer", *found]}
assert load("home/report/report.json")["damaged"] == ["stranded"]

shutil.rmtree("home/findings/newer")
Path("home/campaign.json").write_text("{")
assert "set aside" in run(*NIGHT, "home", exits=(1,), BUGS="ashr,shl")
assert sorted(statuses("home")) == found

# A page is drawn again only if its finding has changed.
page = Path(f"home/report/findings/{found[0]}.html")
page.write_text(page.read_text().replace("<h2>Control flow", "<h2>Kept"))
run(*NIGHT, "home", BUGS="")
assert "<h2>Kept" in page.read_text() and ">fixed<" in page.read_text()
with Path("home/findings", found[0], "before.ll").open("a") as program:
    program.write("; edited\n")
run("report", "home")
assert "<h2>Kept" not in page.read_text()
