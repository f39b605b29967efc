#!/usr/bin/env bash
# Generated programs against llc's code, for each processor at -O0 and -O2: how many have something
# unsupported, how many are wrong, and the time beside llc's. That time also holds generating and
# parsing the program. Then, how soon an SGPR overwrite is found with llc's guard skipped.
# Usage: [RUNS=2000] [CPUS='gfx900 ...'] assembly.sh
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

for cpu in ${CPUS:-gfx900 gfx906 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201}; do
    for level in O0 O2; do
        fuzz "$cpu-$level" 100000 --llc-args "-mcpu=$cpu -$level" --engine random --profile backend \
            --solver-share 0 --runs "${RUNS:-2000}"
        figure "$cpu-$level" "\"$cpu -$level: \(.programs) programs, \" +
            \"\(.verdicts.unsupported) unsupported, \(.verdicts.wrong) wrong, all else takes \" +
            \"\(100 * (.worker_seconds / .compiler_seconds - 1) | round)% of what llc does\",
            (miscompiles[] | \"    \(.hits) x \(.signature)\")"
    done
done

structurize=lower-switch,amdgpu-unify-divergent-exit-nodes,fix-irreducible,unify-loop-exits
structurize+=,structurizecfg,si-annotate-control-flow
fuzz unguarded 60 --passes $structurize --stop-at wrong \
    --llc-args '-mcpu=gfx900 -start-after=amdgpu-rewrite-undef-for-phi'
figure unguarded 'miscompiles[] |
    "guard skipped: \(.signature), \(.instructions) instructions, after \(.seconds | tenths) s"'
