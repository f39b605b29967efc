#!/usr/bin/env bash
# The figures of docs/mir.md. KERNELS is a folder of real kernels as .ll files; without it, only
# generated programs and the project's own cases are measured.
# Usage: [PROGRAMS=600] [FAULTS=200] mir.sh [KERNELS]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "${BUILD:-$root/build}" && pwd):$(llvm-config-22 --bindir):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
    echo "== $1"
    "$root/tests/bench/mir.py" "${@:2}"
}

wavecheck gen --profile backend --seed 1 --count "${PROGRAMS:-600}" --out "$work/run"
wavecheck gen --profile backend --seed 2 --count "${FAULTS:-200}" --out "$work/plant"
measure "generated programs, after each pass" stages "$work"/run/*.ll
measure "miscompiles of llc" names "$root"/crashes/llc-* "$root"/tests/cases/gcn/*
measure "planted faults" blame "$work"/plant/*.ll
measure wc-fix-sgpr-liveness repair "$root"/tests/cases/gcn/undef-phi-*
if (($#)); then
    kernels=("$1"/*.ll)
    TIMEOUT=0.2 measure "real kernels, after each pass" stages "${kernels[@]}"
    measure "real kernels, single passes" steps "${kernels[@]}"
fi
