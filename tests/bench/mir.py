#!/usr/bin/env python3
"""Measures the validation of MIR. Put the build folder and LLVM's tools on PATH.

  mir.py stages FILE.ll...  runs llc's dump after every pass, and its MIR after a random one
  mir.py names FOLDER...    asks who is at fault in findings and cases that llc still miscompiles
  mir.py blame FILE.ll...   plants a fault after a random machine pass, and asks who is at fault
  mir.py steps FILE.ll...   proves single passes, and the same steps broken on purpose
  mir.py repair FOLDER...   proves wc-fix-sgpr-liveness on cases of the SGPR overwrite

`stages` gives each file the next of its processors and levels. Otherwise a file is compiled for its
"target-cpu", or else for gfx942.
"""
import collections
import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time

STEPS = [(name, name) for name in ["si-fold-operands", "si-peephole-sdwa", "si-shrink-instructions",
                                   "machine-cse", "machine-sink", "machine-scheduler",
                                   "postmisched"]] + [("greedy", "virtregrewriter,2")]
# Each leaves the operands in a form that llc accepts.
FAULTS = [(r"\b([SV])_AND_B32(?=_e|\b)", r"\1_OR_B32"), (r"\b([SV])_OR_B32(?=_e|\b)", r"\1_XOR_B32"),
          (r"\b([SV])_XOR_B32(?=_e|\b)", r"\1_AND_B32"), (r"\bV_ADD_(U32|F32)_e", r"V_SUB_\1_e"),
          (r"\bV_SUB_(U32|F32)_e", r"V_ADD_\1_e"), (r"\bS_ADD_I32\b", "S_SUB_I32"),
          (r"\bV_MUL_F32_e", "V_ADD_F32_e"), (r"\bV_CMP_EQ_U32", "V_CMP_NE_U32"),
          (r"\b([SV])_CMP_LT_([IU])32", r"\1_CMP_GE_\g<2>32"),
          (r"\b([SV])_CMP_GT_([IU])32", r"\1_CMP_LE_\g<2>32"),
          (r"\bV_LSHLREV_B32_e", "V_LSHRREV_B32_e"), (r"\bS_CBRANCH_SCC1\b", "S_CBRANCH_SCC0"),
          (r"\b(S_MOV_B32|V_MOV_B32_e32) (\d\d?)\b", lambda m: f"{m[1]} {int(m[2]) ^ 1}")]
CONFIGURATIONS = itertools.cycle(itertools.product(
    ["gfx900", "gfx942", "gfx1100", "gfx1201"], ["-O0", "-O2", "-O2 -global-isel"]))
HEADING = re.compile(r"^# \*\*\* IR Dump After .*\(([\w-]+)\) \*\*\*:", re.M)


def run(*command, text=None, env=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=300, env=env)


def plant(text, start, seed):
    """The text with one fault after `start`, or None. The seed picks the same one in a dump."""
    places = [(match, new) for old, new in FAULTS for match in re.compile(old).finditer(text, start)]
    if not places:
        return None
    match, new = random.Random(seed).choice(places)
    return text[:match.start()] + (new(match) if callable(new) else match.expand(new)) + text[match.end():]


def faulty_llc(arguments, stage, seed):
    """An llc whose pass `stage` makes the fault."""
    if any(argument.startswith(("-stop-", "--version", "-run-pass")) for argument in arguments):
        os.execvp("llc", ["llc", *arguments])
    source = sys.stdin.read()
    first = run("llc", *arguments, f"-stop-after={stage}", text=source)
    mir = plant(first.stdout, first.stdout.rfind("\nbody:"), seed)
    if first.returncode or not mir:
        return subprocess.run(["llc", *arguments], input=source, text=True).returncode
    # An llc that stops early still runs this last analysis.
    log = first.stderr.rpartition("# *** IR Dump After Stack Frame Layout")[0]
    dump = log.rfind("# Machine code for function")
    rest = run("llc", *arguments, "-x=mir", f"-start-after={stage}", text=mir)
    sys.stderr.write((plant(log, dump, seed) if dump >= 0 else "") + rest.stderr)
    sys.stdout.write(rest.stdout)
    return int(rest.returncode != 0)


def cpu_of(path):
    with open(path, encoding="utf-8") as file:
        found = re.search(r'"target-cpu"="(\w+)"', file.read())
    return "-mcpu=" + (found[1] if found else "gfx942")


def reports_of(*arguments, text=None, env=None):
    output = run("validate", *arguments, "--json", "--jobs", "1", text=text, env=env).stdout
    return json.loads(output).get("functions", []) if output else []


def validate(*arguments, text=None, env=None):
    """The report with the worst verdict."""
    order = ["wrong", "hazard", "unsupported", "unknown", "bounded", "proved"]
    return min(reports_of(*arguments, text=text, env=env), default={"verdict": "not compiled"},
               key=lambda report: order.index(report["verdict"]))


def stages(path, tally):
    cpu, level = next(CONFIGURATIONS)
    flags = f"-mcpu={cpu} {level}"
    with open(path, encoding="utf-8") as file, tempfile.NamedTemporaryFile("w", suffix=".ll") as ir:
        print(re.sub(r'"target-(cpu|features)"="[^"]*"', '"any-target"', file.read()), file=ir, flush=True)
        llc = ["llc", *flags.split(), ir.name, "-o", "-"]
        log = run(*llc, "-print-after-all", "-print-module-scope")
        if log.returncode:
            tally["llc fails"] += 1
            return
        passes = HEADING.findall(log.stderr)
        passes = passes[passes.index("finalize-isel"):passes.index("stack-frame-layout")]
        index = random.Random(os.path.basename(path) + flags).randrange(1, len(passes))
        stage = f"{passes[index]},{passes[:index].count(passes[index])}"
        mir = run(*llc, f"-stop-after={stage}").stdout
        quick = ["--steps", "execute", "--hazards", "off", "--timeout", os.environ.get("TIMEOUT", "2")]
        for kind, report in [
                ("every dump", validate("-", "--llc-args", flags, *quick, text=log.stderr)),
                ("one file", validate(ir.name, "-", *quick, text=mir))]:
            found = [step for step in [*report.get("steps", []), report]
                     if step["verdict"] in ("wrong", "unsupported", "not compiled")]
            tally[f"{kind}: {found[0]['verdict'] if found else 'runs'}"] += 1
            if found:
                print(path, flags, kind, found[0].get("pass") or stage, found[0]["verdict"],
                      found[0].get("reason"), flush=True)


def read_case(folder):
    """Its IR, the passes before llc and llc's flags; or None if it is no miscompile of llc 22."""
    if os.path.exists(f"{folder}/finding.json"):
        with open(f"{folder}/finding.json", encoding="utf-8") as file:
            finding = json.load(file)
        if (finding["kind"] in ("wrong", "hazard") and finding["llc_args"]
                and finding["compiler"].startswith("22")):
            return f"{folder}/before.ll", finding["passes"], finding["llc_args"]
    elif os.path.exists(f"{folder}/case.json"):
        with open(f"{folder}/case.json", encoding="utf-8") as file:
            command = json.load(file).get("wrong_cmd") or ""
        flags, passes = re.search(r"llc-22 (.*) -o ", command), re.search(r"-passes=(\S+)", command)
        if flags:
            return f"{folder}/input.ll", passes and passes[1], flags[1].replace(" input.ll", "")
    return None


def names(folder, tally):
    case = read_case(folder)
    if not case:
        return
    start = time.time()
    report = validate(case[0], "--llc-args", case[2], *(["--passes", case[1]] if case[1] else []))
    seconds = time.time() - start
    outcome = report["verdict"]
    if outcome in ("wrong", "hazard"):
        outcome += (", with no name" if report.get("pass") in (None, "llc") else
                    ", named within 5 s" if seconds < 5 else ", named later")
    tally[outcome] += 1
    print(os.path.basename(folder), report["verdict"], report.get("pass"), f"{seconds:.1f} s", flush=True)


def repair(folder, tally):
    path, passes, flags = read_case(folder)
    ir = run("opt", flags.split()[0], f"-passes={passes}", "-S", path).stdout
    with tempfile.NamedTemporaryFile("w", suffix=".mir") as mir:
        run("llc", *flags.split(), "-stop-after=amdgpu-isel", "-o", mir.name, text=ir)
        report = validate(mir.name, "--passes", "wc-fix-sgpr-liveness")
    tally[report["verdict"]] += 1
    print(os.path.basename(folder), report["verdict"], report.get("reason"), flush=True)


def blame(path, tally):
    seed = os.path.basename(path)
    passes = HEADING.findall(run("llc", cpu_of(path), path, "-print-after-all", "-o", os.devnull).stderr)
    # MIR does not hold an allocation that has yet to be rewritten.
    choices = [i for i in range(passes.index("finalize-isel") + 1, passes.index("stack-frame-layout"))
               if "greedy" not in passes[i - 1:i + 1] or passes[i] == "virtregrewriter"]
    index = random.Random(seed).choice(choices)
    stage = f"{passes[index]},{passes[:index].count(passes[index])}"
    # llc runs the passes that the target inserts after that one before it stops.
    log = run("llc", cpu_of(path), path, f"-stop-after={stage}", "-print-after-all", "-o", os.devnull).stderr
    last = HEADING.findall(log)[-2]
    report = validate(path, "--llc-args", cpu_of(path), "--llc", os.path.abspath(__file__),
                      "--steps", "execute", env={**os.environ, "PLANT": f"{stage} {seed}"})
    outcome = ("does not show" if report["verdict"] != "wrong" else
               "blamed on its pass" if report.get("pass") == last else "blamed elsewhere")
    tally[outcome] += 1
    if outcome == "blamed elsewhere":
        print(path, last, "is blamed on", report.get("pass"), flush=True)


def steps(path, tally):
    for first, last in STEPS:
        before = run("llc", cpu_of(path), path, f"-stop-before={first}", "-o", "-").stdout
        after = run("llc", cpu_of(path), path, f"-stop-after={last}", "-o", "-").stdout
        if before.partition("\nbody:")[2] == after.partition("\nbody:")[2]:
            continue
        broken = plant(after, after.rfind("\nbody:"), os.path.basename(path) + first)
        for kind, text in [("real", after), ("broken", broken)][:2 if broken else 1]:
            with tempfile.NamedTemporaryFile("w", suffix=".mir") as a, \
                    tempfile.NamedTemporaryFile("w", suffix=".mir") as b:
                print(before, file=a, flush=True)
                print(text, file=b, flush=True)
                start = time.time()
                # With no runs, only the prover stands between a fault and `proved`.
                report = validate(a.name, b.name, *(
                    ["--timeout", "10"] if kind == "real" else
                    ["--timeout", "2", "--steps", "terms,abstract"]))
                verdict = report["verdict"]
                # Some faults change nothing, as XOR for OR on two masks with no lane in common.
                if kind == "broken" and verdict == "proved":
                    verdict += ", and in runs " + validate(a.name, b.name, "--steps", "execute")["verdict"]
            tally[f"{kind}: {verdict}"] += 1
            if kind == "real":
                tally[f"real: {verdict}, {first}"] += 1
            if verdict.startswith("proved") != (kind == "real"):
                print(path, first, kind, verdict, f"{time.time() - start:.1f} s",
                      report.get("reason"), flush=True)


def main():
    if "PLANT" in os.environ:
        return faulty_llc(sys.argv[1:], *os.environ["PLANT"].split())
    measures = {measure.__name__: measure for measure in (stages, names, blame, steps, repair)}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        return __doc__
    tally = collections.Counter()
    for path in sys.argv[2:]:
        measures[sys.argv[1]](path, tally)
    for outcome, count in sorted((+tally).items()):
        print(f"{count:6} {outcome}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
