#!/usr/bin/env bash
# How many pairs validate decides, and how fast, beside an alive-tv built elsewhere.
# Usage: validate.sh [ALIVE_TV]. SEED draws other pairs. SETS picks among gpu, cpu, debug, wave,
# scale, soundness and the folders of tests/cases.
# shellcheck source=tests/bench/corpus.bash
source "$(dirname "$0")/corpus.bash"

gpu() { made "gpu${1:-}" corpus.py pairs gpu 20 "$@"; }
cpu() { made "cpu${1:-}" corpus.py pairs cpu 10 "$@"; }
wave() { made wave validate.py wave-pairs; }

for set in ${SETS:-gpu cpu debug wave ir model gcn hardware workgroup scale soundness}; do
    case $set in
    gpu | wave) "$bench/score.py" cases "$set" "$("$set")" ;;
    cpu) "$bench/score.py" cases cpu "$(cpu)" "$@" ;;
    debug)
        "$bench/score.py" cases "gpu -g" "$(gpu -g)"
        "$bench/score.py" cases "cpu -g" "$(cpu -g)"
        ;;
    ir | model) "$bench/score.py" cases "$set" "$root/tests/cases/$set" "$@" ;;
    gcn | hardware | workgroup) "$bench/score.py" cases "$set" "$root/tests/cases/$set" ;;
    scale) "$bench/validate.py" scale "$corpus" ;;
    soundness)
        cmake -B "$build" -S "$root" -DWAVECHECK_TESTS=ON > /dev/null
        cmake --build "$build" --target test_soundness > /dev/null
        echo "soundness wave, ir: $("$build/tests/test_soundness" 0 "$(wave)"/*/* "$root"/tests/cases/ir/*/)"
        echo "soundness gpu: $("$build/tests/test_soundness" "${BREAKS:-2}" "$(gpu)"/*/*)"
        echo "soundness cpu: $(env ${1:+"ALIVE_TV=$1"} "$build/tests/test_soundness" "${BREAKS:-2}" "$(cpu)"/*/*)"
        ;;
    *) echo "there is no set '$set'" >&2 && exit 2 ;;
    esac
done
