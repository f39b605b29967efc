#!/usr/bin/env bash
# Blocks of LLVM that five minutes of llc reach: each engine, and the generator without `compute`.
# Usage: coverage.sh [SCALE] [ENGINE...]
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
engines=("${@:2}")
((${#engines[@]})) || engines=(backend random libfuzzer afl)

for name in "${engines[@]}"; do
    flags=(--engine "$name")
    [[ $name != backend ]] || flags=(--engine random --profile backend)
    fuzz "$name" 300 "${flags[@]}" --llc-args "$llc_jobs"
    figure "$name" '"'"$name"': \(.llvm_blocks) blocks, \(.programs) programs, " +
        "\(.findings | length) findings, \(.triage_seconds | round) s reducing, \($cpu | round) s of CPU"'
done
