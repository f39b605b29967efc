#!/usr/bin/env bash
# LLVM's share of a worker's time, the share of programs that have a defined run, and, with
# ALIVE_TV=PATH, programs decided a second against a loop of opt and alive-tv.
# Usage: throughput.sh [SCALE]
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

for job in gvn:random gvn:libfuzzer simplifycfg:random licm:random structurizecfg:{random,libfuzzer,afl}; do
    fuzz "$job" 10 --passes "${job%:*}" --engine "${job#*:}" --solver-share 0
    figure "$job" "\"$job: \(.programs / .worker_seconds | round) programs/s, LLVM \" +
        \"\(100 * .compiler_seconds / .worker_seconds | round)% of the time, \" +
        \"\(100 - 100 * .never_defined / .changed | tenths)% of the changed have a defined run\""
done
fuzz llc 20 --llc-args -mcpu=gfx900 --engine random --solver-share 0
figure llc '"llc: \(.programs / .worker_seconds | round) programs/s, all else takes " +
    "\(100 * (.worker_seconds / .compiler_seconds - 1) | round)% of what llc does, " +
    "\(100 - 100 * .never_defined / .changed | tenths)% have a defined run"'

[[ -n ${ALIVE_TV:-} ]] || exit 0
count=$(jq -n "300 * $scale | ceil")
rm -rf "$work/programs" && wavecheck gen --profile cpu --count "$count" --out "$work/programs"
export ALIVE_TV
for pass in gvn simplifycfg jump-threading licm; do
    # Both get 2 s for a query, and count only the programs that the pass changes.
    fuzz "solver-$pass" 100000 --passes $pass --corpus "$work/programs" --minimize-corpus \
        --solver-share 100 --timeout 2
    figure "solver-$pass" "(.verdicts | .proved + .bounded + .wrong) as \$decided |
        \"$pass: wavecheck decides \(\$decided) of \(.changed) in \(.worker_seconds | tenths) s\""
    /usr/bin/time -f "$pass: opt and alive-tv take %e s (%U + %S s of CPU)" bash -c '
        for file in "$1"/*.ll; do
            opt -S -passes="$2" "$file" -o "$3"
            "$ALIVE_TV" --disable-undef-input --src-unroll=2 --tgt-unroll=2 --smt-to=2000 "$file" "$3" 2>&1
        done > "$3.log"' loop "$work/programs" $pass "$work/after.ll" || true
    equal=$(grep -c 'syntactically equal' "$work/after.ll.log" || true)
    decided=$(grep -c '^  1 \(correct\|incorrect\) transformations' "$work/after.ll.log" || true)
    echo "$pass: they decide $((decided - equal)), besides $equal that are unchanged"
done
