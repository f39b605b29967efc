#!/usr/bin/env bash
# What speculation changes in the final code of darktable's kernels, with and without sinking.
# Needs the Debian package libclc-22, and downloads darktable's. Takes several minutes.
set -euo pipefail
build=${BUILD:-$(dirname "$0")/../../build}
build=$(cd "$build" && pwd)
work=$build/bench/speculation
cpu=${CPU:-gfx1030}
libclc=/usr/lib/clc/amdgcn-amd-amdhsa.bc
[ -f $libclc ] || { echo "install libclc-22 first" >&2; exit 2; }

# optimised/ holds what llc would get, and late/ what its own IR sink pass would.
prepare() {
    mkdir -p "$work"/{optimised,late}
    cd "$work"
    apt-get download -qq darktable
    dpkg-deb -x darktable*.deb package
    for source in package/usr/share/darktable/kernels/*.cl; do
        name=$(basename "$source" .cl).ll
        clang-22 -target amdgcn-amd-amdhsa -mcpu="$cpu" -nogpulib -w -cl-std=CL1.2 -O2 -S -emit-llvm \
            -Xclang -mlink-builtin-bitcode -Xclang $libclc -mllvm -amdgpu-internalize-symbols \
            "$source" -o "optimised/$name"
        llc-22 -mcpu="$cpu" -stop-before=sink "optimised/$name" -o - |
            sed -n '2,/^\.\.\.$/s/^  //p' > "late/$name"
    done
    touch prepared
}
[ -f "$work/prepared" ] || (prepare)
cd "$work"

compare() {
    echo "=== $1"
    "$build/wavecheck" compare --jobs "${JOBS:-0}" --llc llc-22 --top 3 --passes "$3" --against "$4" \
        --llc-args "-mcpu=$cpu $5" "$2"
}
compare "llc as it is, which sinks twice" optimised wc-speculate "" ""
compare "llc's IR sink skipped" late wc-speculate "" -start-after=sink
compare "wc-sink in its place" late wc-speculate,wc-sink wc-sink -start-after=sink
compare "both of llc's sinks skipped" late wc-speculate "" "-start-after=sink -disable-machine-sink"
compare "LLVM's own two passes, as a check" late speculative-execution,sink sink -start-after=sink
