# shellcheck shell=bash
# What the benchmarks on real code share. Their inputs are made once for each SEED.
set -euo pipefail
bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$bench/../.." && pwd)
build=$(cd "${BUILD:-$root/build}" && pwd)
corpus=${WORK:-$build/bench}/corpus-${SEED:=1}
PATH=$build:$(llvm-config-22 --bindir):$PATH
mkdir -p "$corpus"

# made NAME SCRIPT COMMAND [ARGUMENT...] prints the folder, which appears whole or not at all.
made() {
    if [[ ! -d $corpus/$1 ]]; then
        rm -rf "$corpus/draft"
        "$bench/$2" "$3" "$corpus/draft" "$SEED" "${@:4}" >&2 && mv "$corpus/draft" "$corpus/$1"
    fi
    echo "$corpus/$1"
}

# real_kernels raw|optimised
real_kernels() {
    echo "$(made kernels corpus.py kernels)/$1"
}
