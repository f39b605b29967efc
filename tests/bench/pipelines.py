#!/usr/bin/env python3
"""The parts of pipelines.sh.

  pipelines.py functions OUT SEED                        draws 100 functions, one a file
  pipelines.py score FOLDER PASSES TIMEOUT EVERY ROWS    validates them; ROWS gets each step
"""
import collections
import json
import random
import re
import subprocess
import sys
from pathlib import Path

LIBRARIES = ["c_lexer", "divide", "ds", "dxt", "hexwave", "image", "image_resize", "image_write",
             "include", "perlin", "rect_pack", "sprintf", "truetype"]
LOOP_PASSES = {"loop-rotate", "indvars", "loop-unroll", "loop-unroll-full", "simple-loop-unswitch",
               "loop-vectorize"}


def draw_functions(out: Path, seed: int) -> None:
    out.mkdir(parents=True)
    found = []
    for library in LIBRARIES:
        module = subprocess.run(
            ["clang", "-O2", "-g", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-xc",
             "-include", "string.h", f"-DSTB_{library.upper()}_IMPLEMENTATION",
             f"/usr/include/stb/stb_{library}.h", "-o-"],
            stdout=subprocess.PIPE, text=True, check=True).stdout
        names = re.findall(r"^define (?!available_externally)[^@]*@(\w+)\(", module, flags=re.M)
        found += [(name, module) for name in names]
    for name, module in random.Random(seed).sample(found, 100):
        subprocess.run(["llvm-extract", "-S", f"--func={name}", "-o", out / f"{name}.ll"],
                       input=module, text=True, check=True)


def share(verdicts: list[str], wanted: set[str]) -> str:
    return f"{sum(verdict in wanted for verdict in verdicts)} of {len(verdicts)}"


def score(folder: Path, passes: str, timeout: str, every: int, rows: Path) -> None:
    whole, steps = [], collections.defaultdict(list)
    with rows.open("w", buffering=1) as out:
        for file in sorted(folder.glob("*.ll"))[::every]:
            done = subprocess.run(["validate", file, "--passes", passes, "--timeout", timeout, "--json",
                                   "--jobs=1", "--undef-inputs=off"], stdout=subprocess.PIPE, check=False)
            whole.append({0: "decided", 1: "wrong"}.get(done.returncode, "open"))
            for function in json.loads(done.stdout)["functions"]:
                for step in function.get("steps", []):
                    name = step["pass"].split("<")[0]
                    steps[name].append(step["verdict"])
                    print(file.stem, function["name"], name, step["verdict"], step.get("seconds"),
                          step.get("reason"), sep="\t", file=out)
    print(f"{passes}: decided from end to end: {share(whole, {'decided'})}; wrong: {whole.count('wrong')}")
    print("  steps decided:", share(sum(steps.values(), []), {"proved", "bounded"}))
    print("  loop passes proved:", share(sum((steps[name] for name in LOOP_PASSES), []), {"proved"}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["functions", out, seed]:
            draw_functions(Path(out), int(seed))
        case ["score", folder, passes, timeout, every, rows]:
            score(Path(folder), passes, timeout, int(every), Path(rows))
        case _:
            sys.exit(__doc__)
