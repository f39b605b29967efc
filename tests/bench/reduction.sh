#!/usr/bin/env bash
# Reduces the unreduced programs of IR findings with wavecheck, and with llvm-reduce and validate.
# Usage: reduction.sh [SCALE] [FINDING...], by default those of the last `reach.sh passes`.
# llvm-reduce is stopped after 600 s.
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
findings=("${@:2}")
((${#findings[@]})) || mapfile -t findings < <(compgen -G "$work/../reach/*/findings/wrong-*" | grep -v '/llc\|-16/')
((${#findings[@]})) || { echo "run 'reach.sh 1 passes' first" >&2; exit 2; }

instructions() { grep -c '^  [%a-z]' "$1"; }
seconds() { { /usr/bin/time -q -f '%U + %S' "$@" > "$work/output" || true; } 2>&1 | tail -1 | jq -n -f /dev/stdin; }

printf '%-50s %6s %10s %7s %12s %7s\n' finding before wavecheck 'CPU s' llvm-reduce 'CPU s'
for finding in "${findings[@]}"; do
    pipeline=$(jq -r .passes "$finding/finding.json")
    # Execution alone is the quicker test, where it finds the fault.
    for steps in execute text,execute,terms,abstract,exact; do
        cat > "$work/interesting" <<TEST
#!/bin/sh
validate "\$1" --passes '$pipeline' --steps $steps --timeout 2 --hazards off --jobs 1 | grep -q '^@.*: wrong'
TEST
        chmod +x "$work/interesting"
        ! "$work/interesting" "$finding/unreduced.ll" || break
    done
    own_seconds=$(seconds wavecheck reduce "$finding/unreduced.ll" --passes "$pipeline")
    own=$(instructions "$work/output")
    cp "$finding/unreduced.ll" "$work/reduced.ll"
    peer_seconds=$(seconds timeout "$(jq -n "600 * $scale")" llvm-reduce --test "$work/interesting" \
        "$finding/unreduced.ll" -o "$work/reduced.ll")
    printf '%-50s %6d %10d %7.2f %12d %7.2f\n' "$(basename "$finding")" \
        "$(instructions "$finding/unreduced.ll")" "$own" "$own_seconds" \
        "$(instructions "$work/reduced.ll")" "$peer_seconds"
done
