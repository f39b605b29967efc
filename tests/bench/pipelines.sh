#!/usr/bin/env bash
# How much of a whole pipeline is proved, on C functions of Debian's libstb-dev and on kernels.
# Usage: pipelines.sh [KERNELS], a folder of unoptimised kernels as NAME.ll; by default darktable's.
# SEED draws other functions, and EVERY=N takes every Nth input.
# shellcheck source=tests/bench/corpus.bash
source "$(dirname "$0")/corpus.bash"

"$bench/pipelines.py" score "$(made c pipelines.py functions)" 'default<O2>' 10 "${EVERY:=1}" "$corpus/c.tsv"
"$bench/pipelines.py" score "${1:-$(real_kernels raw)}" 'default<O3>' 30 "$EVERY" "$corpus/kernels.tsv"
