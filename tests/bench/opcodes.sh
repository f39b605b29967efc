#!/usr/bin/env bash
# How many of the opcodes that LLVM knows for gfx942, gfx950, gfx1100 and gfx1201 have a model, and
# which have none. Images, exports, interpolation and ray tracing are not counted.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake -B build -DWAVECHECK_TESTS=ON --log-level=WARNING >/dev/null
cmake --build build --target test_machine_opcodes >/dev/null
build/tests/test_machine_opcodes --list
