#!/usr/bin/env bash
# The hazards that stock llc leaves in generated programs, for one processor of each kind at -O0 and
# -O2. One that crashes/known.txt does not list is a false alarm or a new bug.
# Usage: [RUNS=2000] [CPUS='gfx900 ...'] timing-stock.sh
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

for cpu in ${CPUS:-gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1150 gfx1201}; do
    for level in O0 O2; do
        fuzz "$cpu-$level" 100000 --llc-args "-mcpu=$cpu -$level" --engine random --jobs 1 \
            --solver-share 0 --runs "${RUNS:-2000}"
        figure "$cpu-$level" "\"$cpu -$level: \(.programs) programs, \(.verdicts.hazard) with a hazard\",
            (.findings[] | select(.kind == \"hazard\") | \"    \(.hits) x \(.signature): \(.known // \"NEW\")\")"
    done
done
