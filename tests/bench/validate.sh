#!/usr/bin/env bash
# How many pairs validate decides, and how fast, beside an alive-tv built elsewhere.
# Usage: validate.sh [ALIVE_TV]. SHARED is the folder with tools/ and cases/ (../shared);
# SETS picks among gpu, cpu, debug, wave, alive2, ir, model, scale and soundness; SEED draws
# other pairs.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BUILD:-$root/build}
work=${WORK:-$build/bench}/validate-${SEED:=1}
shared=${SHARED:-$root/../shared}
PATH=$build:$(llvm-config-22 --bindir):$PATH
peer=()
[[ -z ${1:-} ]] || peer=(--alive-tv "$1")
[[ -x $shared/tools/score ]] || { echo "set SHARED to the folder that holds tools/score" >&2; exit 2; }
mkdir -p "$work"

real_pairs() {
    [[ -d $work/$1 ]] || "$shared/tools/make-pairs" "$work/$1" --seed "$SEED" "${@:2}" >&2
}

wave_pairs() {
    [[ -d $work/wave ]] || "$root/tests/bench/validate.py" wave-pairs "$work/wave" "$SEED"
}

# score NAME FOLDER [FLAG...] prints one row, after any disagreements.
score() {
    "$shared/tools/score" "${@:2}" --validate "$build/validate" --rows "$work/$1.tsv" > "$work/$1.log"
    head -n -1 "$work/$1.log" >&2
    tail -n 1 "$work/$1.log" | "$root/tests/bench/validate.py" row "$1"
}

for set in ${SETS:-gpu cpu debug wave alive2 ir model scale soundness}; do
    case $set in
    gpu) real_pairs gpu && score gpu "$work/gpu" ;;
    cpu) real_pairs cpu --cpu --per-pass 10 && score cpu "$work/cpu" "${peer[@]}" ;;
    debug)
        real_pairs gpu && real_pairs cpu --cpu --per-pass 10
        for kind in gpu cpu; do
            [[ -d $work/$kind-g ]] || "$root/tests/bench/validate.py" debug-pairs \
                "$shared/tools/make-pairs" "$work/$kind" "$work/$kind-g" "$kind"
            score "$kind-g" "$work/$kind-g"
        done
        ;;
    wave) wave_pairs && score wave "$work/wave" ;;
    alive2 | ir | model) score "$set" "$shared/cases/$set" "${peer[@]}" ;;
    scale) "$root/tests/bench/validate.py" scale "$work" ;;
    soundness)
        cmake -B "$build" -S "$root" -DWAVECHECK_TESTS=ON > /dev/null
        cmake --build "$build" --target test_soundness > /dev/null
        real_pairs gpu && real_pairs cpu --cpu --per-pass 10
        wave_pairs
        echo "soundness wave, ir: $("$build/tests/test_soundness" 0 "$work"/wave/* "$root"/tests/cases/ir/*/)"
        echo "soundness gpu: $("$build/tests/test_soundness" "${BREAKS:-2}" "$work"/gpu/*/*)"
        echo "soundness cpu: $(env ${1:+"ALIVE_TV=$1"} "$build/tests/test_soundness" "${BREAKS:-2}" "$work"/cpu/*/*)"
        ;;
    *) echo "there is no set '$set'" >&2 && exit 2 ;;
    esac
done
