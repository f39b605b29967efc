"""Reports, merges and resumes the fuzzer's and the campaign's folder, and finds all their content."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "campaign" / "Inputs"))
from harness import *

FUZZED, NIGHTLY = "wrong-wc-select-to-branch-c821324b", "wrong-wc-select-to-branch-ca545041"


def report(folder):
    assert "warning" not in run("report", folder)
    return load(f"{folder}/report/report.json")


assert report("fuzz")["totals"]["programs"] == 48 and statuses("fuzz") == {FUZZED: "new"}
assert [night["programs"] for night in report("campaign")["nights"]] == [80, 80]
assert statuses("campaign") == {NIGHTLY: "still failing"}

assert "warning" not in run("merge", "fuzz", "campaign", "--out", "merged")
assert report("merged")["totals"]["programs"] == 48 + 80
assert statuses("merged").keys() == {FUZZED, NIGHTLY}
assert len(list(Path("merged/corpus").iterdir())) == 3 + 6

finding = Path("fuzz/findings", FUZZED, "finding.json").read_text()
run("fuzz", "--passes", FAULTY, "--corpus", "none", "--runs", "10", "--out", "fuzz", exits=(0, 1))
assert Path("fuzz/findings", FUZZED, "finding.json").read_text() == finding

# Its second night was interrupted. Only a recent one is resumed.
record = load("campaign/campaign.json")
record["nights"][-1]["started"] = int(time.time())
Path("campaign/campaign.json").write_text(json.dumps(record))
said = run("campaign", "campaign.conf", "--out", "campaign", "--slices", "2", exits=(1,))
assert "resuming night 2" in said and f"still failing: {NIGHTLY}\n" in said
assert last_night("campaign")["finished"] and last_night("campaign")["jobs"]["select"]["slices"] == 4
assert load("campaign/campaign.json")["slices"] == 6
