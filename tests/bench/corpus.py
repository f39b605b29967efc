#!/usr/bin/env python3
"""Real code for the benchmarks, from Debian's darktable and ROCm device libraries.

  corpus.py pairs OUT SEED gpu|cpu COUNT [-g]   COUNT functions for each pass that changes them
  corpus.py kernels OUT SEED                    raw/NAME.ll, and optimised/NAME.ll with NAME.s

It is other people's code, so OUT belongs under build/.
"""
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# In the order of a compile: each gets the output of the one before.
PASSES = ["early-cse<memssa>", "gvn-hoist", "speculative-execution",
          "simplifycfg<hoist-common-insts;sink-common-insts>", "instcombine<no-verify-fixpoint>",
          "loop-mssa(licm)", "gvn", "separate-const-offset-from-gep,slsr,nary-reassociate",
          "require<profile-summary>,function(codegenprepare)", "sink",
          "lower-switch,fix-irreducible,unify-loop-exits,structurizecfg"]
PROCESSORS = ["gfx900", "gfx942", "gfx1100", "gfx1201"]
LONGEST_FUNCTION = 1500
KERNELS_A_FILE = 2


def output_of(*command: str | Path, text: str | None = None, cwd: Path | None = None) -> str:
    """Empty if the command fails: a few of the sources need flags that darktable adds."""
    done = subprocess.run(command, input=text, cwd=cwd, capture_output=True, text=True, check=False)
    return "" if done.returncode else done.stdout


def opt(module: str, passes: str) -> str:
    return output_of("opt", "-S", f"-passes={passes}", text=module)


def pass_name(passes: str) -> str:
    return re.findall(r"[a-z][a-z-]+", re.sub("<.*?>", "", passes))[-1]


def installed(package: str, pattern: str) -> list[Path]:
    return [Path(file) for file in output_of("dpkg", "-L", package).split() if re.search(pattern, file)]


def opencl_files(out: Path) -> list[Path]:
    """The package is only unpacked, since it depends on a desktop."""
    folder = out.resolve().parent / "darktable"
    if not folder.exists():
        folder.mkdir(parents=True)
        subprocess.run("apt-get download darktable && dpkg-deb -x *.deb .", shell=True, cwd=folder,
                       stdout=sys.stderr, check=True)
    return sorted(folder.glob("usr/share/darktable/kernels/*.cl"))


def front_end(source: Path, processor: str | None, *flags: str) -> str:
    target = ["--target=x86_64-linux-gnu", "-fno-strict-aliasing", "-cl-fp32-correctly-rounded-divide-sqrt"]
    if processor:
        library = installed("libclc-22", r"amdgcn-amd-amdhsa\.bc$")[0]
        target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-nogpulib",
                  "-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(library)]
    return output_of("clang", *target, *flags, "-cl-std=CL1.2", "-O1", "-Xclang", "-disable-llvm-passes",
                     "-w", "-S", "-emit-llvm", "-o-", source.name, cwd=source.parent)


def modules(out: Path, kind: str, flags: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for library in installed("rocm-device-libs", r"/(ockl|ocml)\.bc$") if kind == "gpu" else []:
        passes = "name-anon-globals" + (",debugify" if flags else "")
        yield library.stem, output_of("opt", "-S", f"-passes={passes}", library)
    for source in opencl_files(out):
        yield source.stem, front_end(source, "gfx900" if kind == "gpu" else None, *flags)


def functions_of(module: str) -> dict[str, str]:
    """Without debug records, comments, and the numbers that change from print to print."""
    bare = re.sub(r"^ +#dbg_.*\n|,? !dbg !\d+|[#!]\d+| *;.*", "", module, flags=re.M)
    return {found[1]: found[2] for found in
            re.finditer(r"^define [^@]*@(?!__clang_ocl)([\w.]+)\((.*?)^}", bare, re.M | re.S)}


def alone(module: str, function: str, *flags: str) -> str:
    return opt(output_of("llvm-extract", "-S", "--keep-const-init", *flags, f"--func={function}", text=module),
               "globaldce")


def write_pair(folder: Path, before: str, after: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "before.ll").write_text(before)
    (folder / "after.ll").write_text(after)


def pairs(out: Path, seed: str, kind: str, count: str, *flags: str) -> None:
    changes: dict[str, list[tuple[str, str, str, str]]] = {passes: [] for passes in PASSES}
    for stem, module in modules(out, kind, flags):
        before = opt(module, "always-inline,cgscc(inline),function(sroa,instsimplify,lower-switch),globaldce")
        for passes in PASSES:
            after = opt(before, passes)
            later = functions_of(after)
            changes[passes] += [(stem, name, before, after) for name, text in functions_of(before).items()
                                if later.get(name, text) != text and "br i1" in text
                                and text.count("\n") <= LONGEST_FUNCTION]
            before = after
    draw = random.Random(int(seed))
    for passes, found in changes.items():
        for stem, name, before, after in draw.sample(found, min(int(count), len(found))):
            write_pair(out / pass_name(passes) / f"{stem}.{name}", alone(before, name), alone(after, name))


def kernels(out: Path, seed: str) -> None:
    draw = random.Random(int(seed))
    for folder in ("raw", "optimised"):
        (out / folder).mkdir(parents=True)
    for index, source in enumerate(opencl_files(out)):
        module = front_end(source, PROCESSORS[index % len(PROCESSORS)])
        names = re.findall(r"^define .*amdgpu_kernel [^@]*@(\w+)", module, re.M)
        taken = 0
        for name in draw.sample(names, len(names)):
            raw = opt(alone(module, name, "--recursive"), "verify")
            optimised = alone(opt(raw, "default<O3>"), name, "--recursive")
            # Images, and the few functions that libclc lacks, stay calls with no body.
            if taken == KERNELS_A_FILE or re.search(r"^declare [^@]*@(?!llvm)", optimised, re.M):
                continue
            if assembly := output_of("llc", "-O3", text=optimised):
                taken += 1
                (out / "raw" / f"{name}.ll").write_text(raw)
                (out / "optimised" / f"{name}.ll").write_text(optimised)
                (out / "optimised" / f"{name}.s").write_text(assembly)


if __name__ == "__main__":
    {"pairs": pairs, "kernels": kernels}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
