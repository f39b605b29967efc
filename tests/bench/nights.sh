#!/usr/bin/env bash
# Runs the default campaign on one core for two nights of 10 minutes, and lists each night's findings
# by their root cause in crashes/known.txt.
# Usage: nights.sh [SCALE]
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
rm -rf "$work/campaign"
for night in 1 2; do
    wavecheck campaign default --out "$work/campaign" --time "$(jq -n "600 * $scale")" --jobs 1 \
        --shard "${SEED:-1}/4095" > "$work/night-$night.log" || (($? == 1))
    jq -r '"night \(.night): \(.totals.programs) programs, \(.totals.failures) failures, " +
            "\(.findings | length) findings, \(.counts.new) new",
        (.findings | group_by(.known // "not listed: \(.id)")[] |
            "  \(.[0].known // "not listed: \(.[0].id)"): \(map(.status) | join(", "))")' \
        "$work/campaign/report/report.json"
done
