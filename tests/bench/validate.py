#!/usr/bin/env python3
"""The parts of validate.sh that make pairs of generated programs."""
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from corpus import PASSES, pass_name, write_pair

CROSS_LANE = re.compile(r"call .*@llvm\.amdgcn\.(ballot|readfirstlane|readlane|ds\.|update\.dpp|wave\.)")


def output_of(*command: str, text: str | None = None) -> str | None:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def opt(module: str, passes: str) -> str | None:
    return output_of("opt", "-S", "-mcpu=gfx900", f"-passes={passes}", text=module)


def body(module: str) -> str:
    return re.sub(r"[#!]\d+| *;.*", "", module[module.index("\ndefine"):module.index("\n}")])


def wave_pairs(out: str, seed: str) -> None:
    """200 generated programs with cross-lane operations, each changed by the next pass in turn."""
    draw, written = random.Random(int(seed)), 0
    while written < 200:
        program = output_of("wavecheck", "gen", "--profile=wave", f"--seed={draw.getrandbits(31)}")
        if not program or not CROSS_LANE.search(program):
            continue
        before = opt(program, "verify")
        for step in range(written, written + len(PASSES)):
            passes = PASSES[step % len(PASSES)]
            after = opt(before or "", passes)
            if before and after and body(before) != body(after):
                write_pair(Path(out, pass_name(passes), str(written)), before, after)
                written += 1
                break


def segment(n: int) -> str:
    """A diamond with work to hoist, merge and simplify, and every eighth time a loop."""
    text = f"""  %p{n} = getelementptr inbounds i32, ptr addrspace(1) %in, i64 {n}
  %v{n} = load i32, ptr addrspace(1) %p{n}
  %c{n} = icmp slt i32 %v{n}, %x{n}
  br i1 %c{n}, label %a{n}, label %b{n}
a{n}:
  %am{n} = mul i32 %v{n}, 8
  %ar{n} = add nsw i32 %am{n}, %x{n}
  br label %j{n}
b{n}:
  %again{n} = load i32, ptr addrspace(1) %p{n}
  %bm{n} = mul i32 %again{n}, 8
  %br{n} = xor i32 %bm{n}, {n}
  br label %j{n}
j{n}:
  %r{n} = phi i32 [ %ar{n}, %a{n} ], [ %br{n}, %b{n} ]
  %q{n} = getelementptr inbounds i32, ptr addrspace(1) %out, i64 {n}
  store i32 %r{n}, ptr addrspace(1) %q{n}
"""
    if n % 8:
        return text + f"  %x{n + 1} = sub i32 %r{n}, 1\n"
    return text + f"""  br label %l{n}
l{n}:
  %s{n} = phi i32 [ %r{n}, %j{n} ], [ %x{n + 1}, %l{n} ]
  %x{n + 1} = udiv i32 %s{n}, 4
  %more{n} = icmp ugt i32 %x{n + 1}, %v{n}
  br i1 %more{n}, label %l{n}, label %e{n}
e{n}:
"""


def cost(folder: Path) -> tuple[float, int, str]:
    """Processor seconds and peak kilobytes of the whole process, and its verdict."""
    with subprocess.Popen(["validate", folder / "before.ll", folder / "after.ll", "--json"],
                          stdout=subprocess.PIPE) as process:
        verdict = json.load(process.stdout)["functions"][0]["verdict"]
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss, verdict


def scale(work: str) -> None:
    for passes in ("gvn", PASSES[3], PASSES[4], "structurizecfg"):
        costs = []
        for count in (64, 640):
            before = ('target triple = "amdgcn-amd-amdhsa"\ndefine i32 @f(ptr addrspace(1) noalias %in, '
                      "ptr addrspace(1) noalias %out, i32 %x0) {\n" +
                      "".join(map(segment, range(count))) + f"  ret i32 %x{count}\n}}\n")
            write_pair(Path(work, "scale"), opt(before, "verify") or "", opt(before, passes) or "")
            costs.append(cost(Path(work, "scale")))
        (time, memory, verdict), (long_time, much_memory, long_verdict) = costs
        print(f"scale {passes.split('<')[0]}: {verdict} in {time:.2f} s; ten times larger {long_verdict}, "
              f"time x{long_time / time:.1f}, memory x{much_memory / memory:.1f}")


if __name__ == "__main__":
    {"wave-pairs": wave_pairs, "scale": scale}[sys.argv[1]](*sys.argv[2:])
