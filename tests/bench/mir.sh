#!/usr/bin/env bash
# The figures of docs/mir.md. KERNELS is a folder of real kernels as .ll files; by default darktable's.
# Usage: [PROGRAMS=600] [FAULTS=200] mir.sh [KERNELS]
# shellcheck source=tests/bench/corpus.bash
source "$(dirname "$0")/corpus.bash"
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
kernels=("${1:-$(real_kernels optimised)}"/*.ll)
TIMEOUT=0.2 measure "real kernels, after each pass" stages "${kernels[@]}"
measure "real kernels, single passes" steps "${kernels[@]}"
