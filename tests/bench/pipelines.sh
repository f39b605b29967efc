#!/usr/bin/env bash
# How much of a whole pipeline is proved, on C functions of Debian's libstb-dev and on kernels.
# Usage: pipelines.sh [KERNELS], a folder of unoptimised kernels as NAME.ll.
# SEED draws other functions, and EVERY=N takes every Nth input.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BUILD:-$root/build}
work=${WORK:-$build/bench}/pipelines-${SEED:=1}
PATH=$build:$(llvm-config-22 --bindir):$PATH
[[ -d /usr/include/stb ]] || { echo "install libstb-dev first" >&2 && exit 2; }

[[ -d $work/c ]] || "$root/tests/bench/pipelines.py" functions "$work/c" "$SEED"
"$root/tests/bench/pipelines.py" score "$work/c" 'default<O2>' 10 "${EVERY:=1}" "$work/c.tsv"
[[ -z ${1:-} ]] || "$root/tests/bench/pipelines.py" score "$1" 'default<O3>' 30 "$EVERY" "$work/kernels.tsv"
