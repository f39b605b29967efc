#!/usr/bin/env bash
# Is wc-fix-sgpr-liveness complete? Compiles generated shaders with LLVM's guard skipped, and counts
# hazards and wrong code without the pass, with it, and from stock llc.
# Usage: sgpr-liveness.sh [BATCHES of 200 programs] [CPU]
set -euo pipefail
build=$(cd "${BUILD:-$(dirname "$0")/../../build}" && pwd)
batches=${1:-25} cpu=${2:-gfx900}
work=$build/bench/sgpr-liveness
structurize=lower-switch,amdgpu-unify-divergent-exit-nodes,fix-irreducible,unify-loop-exits,structurizecfg
PATH=$build:$PATH
rm -rf "$work" && mkdir -p "$work" && cd "$work"

# Appends the names of the functions for which `validate ARGUMENTS` says WORD to LIST.
collect() {
    local word=$1 list=$2
    shift 2
    { validate --jobs "${JOBS:-0}" --steps execute "$@" || true; } |
        sed -n "s/^@\(f[0-9_]*\): $word.*/\1/p" | sort -u >> "$list"
}

for batch in $(seq "$batches"); do
    wavecheck gen --profile "${PROFILE:-masks}" --seed "$batch" --count 200 --out "$batch"
    for file in "$batch"/*.ll; do
        sed -i "s/@f(/@f${batch}_$(basename "$file" .ll)(/" "$file"
    done
    llvm-link-22 -S "$batch"/*.ll -o in.ll
    opt-22 -mcpu="$cpu" -passes=$structurize -S in.ll -o structured.ll
    opt-22 -mcpu="$cpu" -passes=si-annotate-control-flow -S structured.ll -o annotated.ll
    skip=(-mcpu="$cpu" -start-after=amdgpu-rewrite-undef-for-phi annotated.ll)
    llc-22 "${skip[@]}" -stop-after=amdgpu-isel -o skipped.mir
    llc-22 "${skip[@]}" -o skipped.s
    wavecheck opt --passes wc-fix-sgpr-liveness skipped.mir -o fixed.mir
    llc-22 -mcpu="$cpu" -start-after=amdgpu-isel -verify-machineinstrs fixed.mir -o fixed.s
    llc-22 -mcpu="$cpu" -stop-after=amdgpu-isel in.ll -o stock.mir
    llc-22 -mcpu="$cpu" in.ll -o stock.s
    collect hazard warned structured.ll --hazards error
    for variant in skipped fixed stock; do
        collect hazard $variant.hazard $variant.mir
        collect wrong $variant.wrong in.ll $variant.s --mcpu "$cpu" --hazards off
    done
done

# The names in the first list that none of the others has.
without() {
    local list=$1
    shift
    cat "$@" | { grep -vxFf - "$list" || true; } | xargs
}

echo "$((batches * 200)) programs for $cpu, kept in $work"
for variant in skipped fixed stock; do
    echo "$variant: $(wc -l < $variant.hazard) with a hazard in MIR, $(wc -l < $variant.wrong) wrong"
done
echo "wrong only for want of a fix: $(without skipped.wrong fixed.wrong | wc -w)"
echo "  of those, with no hazard in MIR: $(without skipped.wrong fixed.wrong skipped.hazard)"
echo "  of those, with no warning on IR: $(without skipped.wrong fixed.wrong warned)"
echo "wrong after the fix, right from stock llc: $(without fixed.wrong stock.wrong)"
echo "made wrong by the fix: $(without fixed.wrong skipped.wrong)"
