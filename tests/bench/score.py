#!/usr/bin/env python3
"""Counts verdicts, one check at a time.

  score.py cases NAME FOLDER [ALIVE_TV]   the pairs under FOLDER, against their labels
  score.py faults FOLDER SEED             faults planted in each NAME.s, beside its NAME.ll
"""
import collections
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

CASE_SECONDS, FAULT_SECONDS = 10, 5
SWAPS = {"v_add_f32": "v_sub_f32", "v_sub_f32": "v_add_f32", "v_mul_f32": "v_add_f32", "v_and_b32": "v_or_b32",
         "v_min_f32": "v_max_f32", "v_max_f32": "v_min_f32", "v_add_u32": "v_sub_u32",
         "v_add_nc_u32": "v_sub_nc_u32", "v_lshlrev_b32": "v_lshrrev_b32"}


def validate(seconds: int, *arguments: str | Path) -> str:
    done = subprocess.run(["validate", f"--timeout={seconds}", "--jobs=1", "--undef-inputs=off", "--json",
                           *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        return {1: "wrong", 3: "unknown"}.get(done.returncode, "error")
    verdicts = {function["verdict"] for function in json.loads(done.stdout)["functions"]}
    return "proved" if verdicts == {"proved"} else "bounded"


def alive(program: str, before: Path, after: Path) -> str:
    printed = subprocess.run(["timeout", str(CASE_SECONDS), program, "--disable-undef-input", "--src-unroll=2",
                              "--tgt-unroll=2", before, after], capture_output=True, text=True, check=False).stdout
    return ("wrong" if "doesn't verify" in printed else
            "bounded" if "seems to be correct" in printed and "ERROR" not in printed else "unknown")


def labelled_pairs(folder: Path) -> Iterator[tuple[Path, Path, bool, list[str]]]:
    """With whether each is right. A pair with no case.json is a real pass's output, and taken to be."""
    for before in sorted([*folder.rglob("before.ll"), *folder.rglob("input.ll")]):
        label = before.with_name("case.json")
        case = json.loads(label.read_text()) if label.exists() else {"expected": "right"}
        for name, is_right in [("after.ll", case.get("expected") == "right"), ("fixed.ll", True),
                               ("right.s", True), ("wrong.s", False)]:
            if before.with_name(name).exists():
                yield before, before.with_name(name), is_right, case.get("flags", [])


def tally(title: str, folder: Path, check: Callable[[Path, Path, list[str]], str]) -> None:
    counts: collections.Counter[str] = collections.Counter()
    times = []
    for before, after, is_right, flags in labelled_pairs(folder):
        start = time.monotonic()
        verdict = check(before, after, flags)
        times.append(time.monotonic() - start)
        if verdict in ("wrong", "proved", "bounded") and (verdict != "wrong") != is_right:
            print(f"{after}: {verdict}, against its label", file=sys.stderr)
            verdict = "against the label"
        counts[verdict] += 1
    print(f"{title}: {len(times)} pairs; " + ", ".join(f"{count} {name}" for name, count in counts.most_common()) +
          f"; median {1000 * statistics.median(times):.0f} ms, total {sum(times):.0f} s")


def cases(name: str, folder: str, peer: str = "") -> None:
    tally(name, Path(folder), lambda before, after, flags: validate(CASE_SECONDS, before, after, *flags))
    if peer:
        tally(f"{name}, alive-tv", Path(folder), lambda before, after, _: alive(peer, before, after))


def mutants(code: str, draw: random.Random) -> Iterator[tuple[str, str]]:
    def once(pattern: str, replace: Callable[[re.Match[str]], str]) -> str:
        found = list(re.finditer(pattern, code, re.M))
        place = draw.choice(found) if found else None
        return code[:place.start()] + replace(place) + code[place.end():] if place else code

    yield "none", code
    wait = r"^\ts_wait(cnt (?!.*exp)|_(load|ds|km)cnt).*\n"
    for name, text in [("empty", re.sub(r"^; %bb\.0:.*\n", r"\g<0>\ts_endpgm\n", code, flags=re.M)),
                       *[("opcode", once(f"(?<=\t)({'|'.join(SWAPS)})", lambda it: SWAPS[it[0]])) for _ in range(2)],
                       ("barriers", re.sub(r"^\ts_barrier.*\n", "", code, flags=re.M)),
                       ("all waits", re.sub(wait, "", code, flags=re.M)), ("one wait", once(wait, lambda _: "")),
                       ("one s_nop", once(r"^\ts_nop.*\n", lambda _: ""))]:
        if text != code:
            yield name, text


def faults(folder: str, seed: str) -> None:
    draw = random.Random(int(seed))
    verdicts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    with tempfile.NamedTemporaryFile(suffix=".s") as mutant:
        for assembly in sorted(Path(folder).glob("*.s")):
            for name, text in mutants(assembly.read_text(), draw):
                Path(mutant.name).write_text(text)
                verdicts[name][validate(FAULT_SECONDS, assembly.with_suffix(".ll"), mutant.name)] += 1
    for name, counts in verdicts.items():
        print(f"{name}: {counts.total()} checks; " + ", ".join(f"{n} {kind}" for kind, n in counts.most_common()))


if __name__ == "__main__":
    {"cases": cases, "faults": faults}[sys.argv[1]](*sys.argv[2:])
