#!/usr/bin/env bash
# Each engine on each pass for 20 s: programs, features, and distinct miscompiles.
# Usage: engines.sh [SCALE]
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

for pass in "${passes[@]}"; do
    for engine in random libfuzzer afl; do
        fuzz "$engine-$pass" 20 --passes "$pass" --engine $engine
        figure "$engine-$pass" '[.engine, .programs, .features, (miscompiles | length), $cpu] | @tsv'
    done
done | awk '{ programs[$1] += $2; features[$1] += $3; found[$1] += $4; passes[$1] += $4 > 0; cpu[$1] += $5 }
    END { for (engine in programs)
              printf "%-10s %8d programs %6d features %3d miscompiles in %d passes, %d s of CPU\n", engine,
                     programs[engine], features[engine], found[engine], passes[engine], cpu[engine] }'
