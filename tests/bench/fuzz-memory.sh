#!/usr/bin/env bash
# The private memory of all of a 30-minute run's processes, at ten points in time.
# Usage: fuzz-memory.sh [SCALE]
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

# In kB, of a process and its descendants.
memory() {
    local total children child
    total=$(awk '/^RssAnon/ { print $2 }' "/proc/$1/status" 2> /dev/null || true)
    children=$(cat "/proc/$1/task/$1/children" 2> /dev/null || true)
    for child in $children; do
        total=$((${total:-0} + $(memory "$child")))
    done
    echo "${total:-0}"
}

fuzz run 1800 --pass-pool sink,early-cse,sccp,instsimplify,wc-sink ${ENGINE:+--engine "$ENGINE"} &
for tenth in {1..10}; do
    sleep "$(jq -n "175 * $scale")"
    echo "$((10 * tenth))%: $(($(memory $!) / 1024)) MB, $(jq -r '"\(.programs) programs, \(.restarts) restarts"' "$work/run/stats.json")"
done
wait
