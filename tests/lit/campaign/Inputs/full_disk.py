"""Runs with a small file system mounted on ./disk."""
import contextlib

from harness import *

Path("night.conf").write_text(f"[campaign]\njobs = 1\nslice = 1\n[job a]\npasses = {FAULTY}\n")
COMMAND = ["campaign", "night.conf", "--out", "disk/out"]

campaign = start(*COMMAND)
found = eventually(lambda: {path.name for path in Path("disk/out/findings").glob("[!.]*")})
with open("disk/ballast", "wb", buffering=0) as ballast:
    while campaign.poll() is None:
        with contextlib.suppress(OSError):
            while True:
                ballast.write(bytes(4096))
        time.sleep(0.01)
assert campaign.returncode == 2
eventually(lambda: not processes_in("disk/out"))

Path("disk/ballast").unlink()
assert "resuming night 1" in run(*COMMAND, "--slices", "1", exits=(1,))
assert found <= statuses("disk/out").keys()
assert "no longer" not in run("repro", "--quiet", "disk/out", exits=(1,))
