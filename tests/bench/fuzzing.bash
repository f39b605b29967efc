# shellcheck shell=bash
# What the fuzzer's benchmarks share. Each takes SCALE first, which multiplies its times (default 1).
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "${BUILD:-$root/build}" && pwd)
work=${WORK:-$build/bench}/$(basename "$0" .sh)
scale=${1:-1}
PATH=$build:$(llvm-config-22 --bindir):$PATH
command -v jq > /dev/null || { echo "install jq first" >&2; exit 2; }
mkdir -p "$work"

# The passes in which LLVM 22.1 is known to miscompile.
read -ra passes <<< "${PASSES:-codegenprepare dfa-jump-threading fix-irreducible flatten-cfg gvn \
gvn-hoist gvn-sink jump-threading licm loop-sink nary-reassociate separate-const-offset-from-gep \
simplifycfg speculative-execution structurizecfg}"
levels='{-O0|-O1|-O2|-O2|-O3}'
llc_jobs="-mcpu={gfx900|gfx906|gfx90a|gfx942|gfx950|gfx1030|gfx1100|gfx1201} $levels {|||-global-isel}"
export passes llc_jobs

# fuzz NAME SECONDS FLAG...: one run from nothing into $work/NAME, with its processor time in cpu.
fuzz() {
    local out=$work/$1 seconds
    seconds=$(jq -n "$2 * $scale")
    shift 2
    rm -rf "$out" && mkdir -p "$out"
    /usr/bin/time -q -f '%U + %S' -o "$out/cpu" wavecheck fuzz --corpus none --seed "${SEED:-1}" \
        --known "$root/crashes/known.txt" --time "$seconds" --out "$out" "$@" > "$out/log" 2>&1 ||
        (($? == 1)) || { cat "$out/log" >&2; exit 2; }
}

# figure NAME FILTER: applies a jq filter to the run's stats, in which $cpu is its processor time.
# Its `miscompiles` leave out input that a pass does not claim to handle.
figure() {
    jq -r --argjson cpu "$(jq -n "$(cat "$work/$1/cpu")")" \
        "def tenths: . * 10 | round / 10;
         def claimed: .known // \"\" | startswith(\"unsupported-\") | not;
         def miscompiles: .findings | map(select(.kind == \"wrong\" and claimed)); $2" \
        "$work/$1/stats.json"
}
