#!/usr/bin/env bash
# How many faults planted in the assembly of real kernels are caught.
# Usage: faults.sh [KERNELS], a folder of NAME.ll with NAME.s; by default darktable's. SEED draws others.
# shellcheck source=tests/bench/corpus.bash
source "$(dirname "$0")/corpus.bash"

"$bench/score.py" faults "${1:-$(real_kernels optimised)}" "$SEED"
