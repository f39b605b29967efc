"""Whatever stops a campaign, nothing is lost or left running, and the same command resumes."""
import os
import random
import signal

from harness import *

Path("night.conf").write_text(f"[campaign]\njobs = 2\nslice = 1\n[job a]\npasses = {FAULTY}\n")
COMMAND = ["campaign", "night.conf", "--out", "out"]


def saved_findings():
    return {path.parent.name for path in Path("out").glob("findings/wrong-*/finding.json")}


def stop(campaign, number):
    campaign.send_signal(number)
    assert campaign.wait() == -number
    eventually(lambda: not processes_in("out"))
    for folder in Path("out/findings").glob("[!.]*"):
        assert load(folder / "finding.json")["signature"] and (folder / "before.ll").read_text()


campaign = start(*COMMAND)
eventually(saved_findings)
assert "another campaign" in run(*COMMAND, exits=(2,))
stop(campaign, signal.SIGKILL)
found = saved_findings()

moments = random.Random(1)
for _ in range(4):
    campaign = start(*COMMAND)
    time.sleep(moments.uniform(0.05, 1.3))
    stop(campaign, signal.SIGKILL)
    assert found <= saved_findings()
    found = saved_findings()

campaign = start(*COMMAND)
assert "resuming night 1" in campaign.stdout.readline()
assert any(" programs in " in line for line in campaign.stdout)
eventually(lambda: list(Path("out/corpus").glob("a.*.ll")))
stop(campaign, signal.SIGINT)
assert "the same command resumes" in campaign.stdout.read()
assert {name: "new" for name in found}.items() <= statuses("out").items()
assert not os.path.exists("out/work") and list(Path("out/corpus").glob("a.*.ll"))

run(*COMMAND, "--slices", "1", exits=(1,))
assert last_night("out")["number"] == 1 and last_night("out")["finished"]
