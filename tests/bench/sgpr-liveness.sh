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

check() {
    validate --jobs "${JOBS:-0}" --steps execute "$@" || true
}

# From in.ll, the MIR and assembly of each variant but the fixed one.
compile() {
    local llc=(llc-22 -mcpu="$cpu") skip=(-start-after=amdgpu-rewrite-undef-for-phi annotated.ll)
    opt-22 -mcpu="$cpu" -passes=$structurize -S in.ll -o structured.ll &&
        opt-22 -mcpu="$cpu" -passes=si-annotate-control-flow -S structured.ll -o annotated.ll &&
        "${llc[@]}" "${skip[@]}" -stop-after=amdgpu-isel -o skipped.mir &&
        "${llc[@]}" "${skip[@]}" -o skipped.s &&
        "${llc[@]}" -start-after=si-annotate-control-flow annotated.ll -o guarded.s &&
        "${llc[@]}" -stop-after=amdgpu-isel in.ll -o stock.mir &&
        "${llc[@]}" in.ll -o stock.s
}

programs=0
for batch in $(seq "$batches"); do
    wavecheck gen --profile "${PROFILE:-masks}" --seed "$batch" --count 200 --out "$batch"
    for file in "$batch"/*.ll; do
        sed -i "s/@f(/@f${batch}_$(basename "$file" .ll)(/" "$file"
    done
    llvm-link-22 -S "$batch"/*.ll -o in.ll
    if ! compile 2> "$batch/errors"; then
        echo "batch $batch is left out: LLVM crashes on it without our pass ($work/$batch/errors)"
        continue
    fi
    programs=$((programs + 200))
    wavecheck opt --passes wc-fix-sgpr-liveness skipped.mir -o fixed.mir
    llc-22 -mcpu="$cpu" -start-after=amdgpu-isel fixed.mir -o fixed.s
    check structured.ll --hazards error >> ir.log
    check in.ll guarded.s --mcpu "$cpu" --hazards off >> guarded.log
    for variant in skipped fixed stock; do
        check $variant.mir >> $variant.mir.log
        check in.ll $variant.s --mcpu "$cpu" --hazards off >> $variant.log
    done
done

# The functions whose verdict in LOG starts with PATTERN.
names() {
    sed -En "s/^@(f[0-9_]*): ($2).*/\1/p" "$1" | sort -u
}
count() {
    names "$@" | wc -l
}
overwrite='wrong.*SGPR overwrite'

echo "$programs programs for $cpu, kept in $work"
for variant in skipped fixed stock; do
    echo "$variant: $(count $variant.mir.log hazard) with a hazard in MIR," \
        "$(count $variant.log "$overwrite") with an SGPR overwrite in the assembly," \
        "$(count $variant.log wrong) wrong in all, $(count $variant.log unsupported) unsupported"
done

# Lists the first set's functions that the second lacks.
without() {
    echo "$1: $(comm -23 "$2" "$3" | xargs)"
}
names skipped.log "$overwrite" > overwritten
without "overwritten with no hazard in MIR" overwritten <(names skipped.mir.log hazard)
without "overwritten with no witness on IR" overwritten <(names ir.log hazard)
without "overwritten with no warning on IR" overwritten <(names ir.log 'hazard|warning')
without "wrong after the fix but not with LLVM's guard" <(names fixed.log wrong) <(names guarded.log wrong)
without "made wrong by the fix" <(names fixed.log wrong) <(names skipped.log wrong)
