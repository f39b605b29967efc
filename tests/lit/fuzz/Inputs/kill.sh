#!/usr/bin/env bash
# Kills a run of ENGINE in FOLDER outright, and fails if a process of it stays or it cannot resume.
set -eu
engine=$1 folder=$2
job=(--passes sink --engine "$engine" --corpus none --solver-share 0 --out "$folder")
WAVECHECK_TEST_RUN=$folder wavecheck fuzz "${job[@]}" --time 600 &
run=$!
trap 'kill -9 $run 2>/dev/null || true' EXIT

await() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.05
    done
    return 1
}
has_corpus() { compgen -G "$folder/corpus/*.ll" > /dev/null; }
all_gone() { ! grep -qszxF "WAVECHECK_TEST_RUN=$folder" /proc/[0-9]*/environ; }

await has_corpus
if all_gone; then exit 1; fi
if [[ $engine == random ]]; then
    wavecheck fuzz "${job[@]}" --runs 1 2>&1 | grep 'another run is using'
fi
kill -9 $run
await all_gone
wavecheck fuzz "${job[@]}" --runs 20
