#!/usr/bin/env bash
# Fuzzes each built-in pass, and times how soon the two faults of the reviewed select-to-branch show.
# Usage: passes.sh [PROGRAMS for each pass]
set -euo pipefail
build=$(cd "${BUILD:-$(dirname "$0")/../../build}" && pwd)
work=$build/bench/passes
rm -rf "$work" && mkdir -p "$work" && cd "$work"

for pass in wc-speculate wc-sink wc-select-to-branch wc-gvn-hoist wc-fix-sgpr-liveness; do
    printf '%-22s' $pass
    { "$build/wavecheck" fuzz --passes $pass --runs "${1:-101000}" --out $pass 2>&1 || true; } | tail -1
done

for seed in 1 2 3 4 5; do
    "$build/wavecheck" fuzz --passes 'wc-select-to-branch<as-reviewed>' --corpus none --seed $seed \
        --time 30 --out reviewed-$seed > /dev/null 2>&1 || true
    python3 - reviewed-$seed <<'PYTHON'
import json, pathlib, re, sys

run = pathlib.Path(sys.argv[1])
first = {}
for found in json.loads((run / "stats.json").read_text())["findings"]:
    folder = run / "findings" / found["id"]
    if "branch on poison" in json.loads((folder / "finding.json").read_text())["reason"]:
        first.setdefault("branch on poison", found["seconds"])
    elif re.search(r"\.sink:.*\n.* call ", (folder / "after.ll").read_text()):
        first.setdefault("sunk call", found["seconds"])
print(run.name, *(f"{fault}: {first[fault]:.1f} s;" if fault in first else f"{fault}: missed;"
                  for fault in ("branch on poison", "sunk call")))
PYTHON
done
