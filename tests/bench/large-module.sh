#!/usr/bin/env bash
# usage: large-module.sh [MODULE [PASSES]]
# The processor time and peak memory of validate on a tenth of a module and on all of it. The
# default module is libclc's, of a million lines; Debian has it in libclc-22.
set -euo pipefail
module=${1:-/usr/lib/clc/amdgcn-amd-amdhsa.bc} passes=${2:-sink}
[[ -f $module ]] || { echo "there is no $module: install libclc-22, or name a module" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

llvm-dis-22 "$module" -o "$work/whole.ll"
llvm-split-22 -j 10 "$module" -o "$work/part"
llvm-dis-22 "$work/part0" -o "$work/tenth.ll"

measure() {
    /usr/bin/time -o "$work/time" -f '%U %S %M' build/validate "${@:2}" --jobs 1 >"$work/out" || (($? == 3))
    tail -n 1 "$work/time" | awk -v what="$1" -v lines="$(wc -l <"$2")" -v summary="$(tail -n 1 "$work/out")" \
        '{ printf "%-16s %8d lines %6.1f s %5d MB  %s\n", what, lines, $1 + $2, $3 / 1024, summary }'
}

for size in tenth whole; do
    measure "against itself" "$work/$size.ll" "$work/$size.ll"
    measure "$passes, executed" "$work/$size.ll" --passes "$passes" --steps text,execute
done
