#!/usr/bin/env bash
# How many real bugs the fuzzer finds from nothing, on one core. Takes an hour.
# Usage: reach.sh [SCALE] [passes] [llc] [old]
# With ALIVE_TV=PATH, Alive2 gives a second opinion on IR findings. "old" needs the package llvm-16.
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
parts=" ${*:2} "
[[ $parts != "  " ]] || parts=" passes llc old "

second_opinion() {
    [[ -n ${ALIVE_TV:-} && -f $1/after.ll ]] || return 0
    "$ALIVE_TV" --disable-undef-input --src-unroll=4 --tgt-unroll=4 "$1/before.ll" "$1/after.ll" \
        2>&1 | grep -m1 'ERROR\|seems to be correct' | sed 's/^/      Alive2: /' || true
}

# Each finding of a run: when, its signature and size, and its root cause in crashes/known.txt.
list() {
    figure "$1" "\"$1: \(.programs) programs, \(.seconds | round) s, \(\$cpu | round) s of CPU\""
    figure "$1" '.findings[] | "\(.id) \(.seconds | tenths) s: \(.signature), " +
        "\(.instructions) instructions, \(.known // "not listed")"' | while read -r id line; do
        echo "  $line"
        second_opinion "$work/$1/findings/$id"
    done
}

if [[ $parts == *" passes "* ]]; then
    found=0
    for pass in "${passes[@]}"; do
        fuzz "$pass" 120 --passes "$pass" ${ENGINE:+--engine "$ENGINE"}
        list "$pass"
        found=$((found + $(figure "$pass" '[miscompiles | length, 1] | min')))
    done
    echo "a miscompile in $found of ${#passes[@]} passes"
fi

if [[ $parts == *" llc "* ]]; then
    fuzz llc 1200 ${ENGINE:+--engine "$ENGINE"} --llc-args "$llc_jobs"
    list llc
fi

if [[ $parts == *" old "* ]]; then
    fuzz opt-16 300 --opt opt-16 --pass-pool "early-cse<memssa>,gvn,gvn-hoist,gvn-sink,instcombine,\
jump-threading,loop-mssa(licm),loop-mssa(simple-loop-unswitch<nontrivial>),reassociate,sccp,sink,\
simplifycfg<hoist-common-insts;sink-common-insts>,slsr,sroa,correlated-propagation,dse"
    fuzz llc-16 300 --llc llc-16 --llc-args "-mcpu={gfx900|gfx90a|gfx1030|gfx1100} $levels {|||-global-isel}"
    for run in opt-16 llc-16; do
        list $run
        for finding in "$work/$run"/findings/*/; do
            if wavecheck repro "$finding" > /dev/null 2>&1; then
                echo "  gone from the linked LLVM: $(jq -r .signature "$finding/finding.json")"
            fi
        done
    done
fi
