"""A compiler that hangs on everything leaves no process behind, and does not pass for a clean night."""
from harness import *

MARK = f"WAVECHECK_TEST_RUN={Path.cwd()}".encode()
os.environ["BUGS"] = "hang"


def survivors():
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if MARK in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / "comm").read_text().strip())
        except OSError:
            continue
    return found


os.environ["WAVECHECK_TEST_RUN"] = str(Path.cwd())
NIGHT = ["campaign", f"{PLANTED}/shifts.conf", "--time"]
assert "checked nothing" in run(*NIGHT, "8", "--out", "out", exits=(2,))
eventually(lambda: not survivors())

campaign = start(*NIGHT, "1h", "--out", "killed")
eventually(lambda: "sleep" in survivors())
campaign.kill()
campaign.wait()
eventually(lambda: not survivors())

assert "no program was checked" in run(
    "fuzz", "--passes", "sink", "--opt", f"{PLANTED}/opt-planted", "--compiler-timeout", "900",
    "--time", "1", "--out", "lone", exits=(2,))
eventually(lambda: not survivors())
