#!/usr/bin/env bash
# usage: demo.sh FOLDER-OF-THE-PROGRAMS
# Proves one optimisation, refutes another and a real kernel's code, then finds a miscompile in LLVM from nothing.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
out=$(realpath "$1")/demo
cd "$(dirname "$0")/.."

# Shows a command and runs it. Finding a bug, which exits with 1, is the point.
show() {
    printf '\n\n== %s\n\n$ %s\n' "$1" "${*:2}"
    "${@:2}" || (($? == 1))
}

show "A right optimisation of a loop is proved for every trip count" \
    validate examples/loop.ll --passes licm
show "A real miscompile of LLVM 22 is refuted, with an input that shows it" \
    validate examples/ballots.ll --passes gvn-sink
show "A real kernel, examples/delta.hip, is miscompiled by llc, and the machine pass is named" \
    validate examples/delta.ll --llc-args -mcpu=gfx1030

rm -rf "$out"
for seed in 1 2 3 4 5 6; do
    show "Fuzzing one pass from an empty corpus" \
        wavecheck fuzz --passes fix-irreducible --corpus none --time 10 --seed "$seed" --out "$out"
    # One without undef is the easiest to follow.
    programs=("$out"/findings/wrong-*/before.ll)
    program=$({ grep -L undef "${programs[@]}"; ls "${programs[@]}"; } 2>/dev/null | sed -n 1p || true)
    [[ -z $program ]] || break
done

if [[ -n $program ]]; then
    show "The shrunk program" cat "$program"
    show "It replays" wavecheck repro "${program%/*}"
    printf '\nA bug report that is ready to file: %s\n' "${program%/*}/README.md"
else
    printf '\nThe fuzzer found no miscompile of fix-irreducible in this LLVM.\n'
fi
