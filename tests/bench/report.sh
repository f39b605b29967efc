#!/usr/bin/env bash
# Times the report of 2,000 findings: the first time, and again with nothing changed.
# Usage: report.sh [SCALE]
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
rm -rf "$work/run" && mkdir -p "$work/run/findings"
samples=("$root"/crashes/*/)
count=$(jq -n "2000 * $scale | ceil")
for ((i = 0; i < count; i++)); do
    cp -r "${samples[i % ${#samples[@]}]}" "$work/run/findings/$i"
done
for round in first again; do
    /usr/bin/time -f %e -o "$work/$round" wavecheck report "$work/run" > /dev/null
done
jq -rn --argjson first "$(< "$work/first")" --argjson again "$(< "$work/again")" \
    "\"$count findings: \(\$first) s, then \(\$again) s; \(\$first / \$again | round) times faster\""
