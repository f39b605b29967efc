#!/usr/bin/env bash
# Damages the assembly of many generated programs, 100 unless a number is given, and checks each text
# under ASan and UBSan. None may crash.
set -euo pipefail
cd "$(dirname "$0")/../.."
[[ -f build-sanitized/CMakeCache.txt ]] ||
    cmake -B build-sanitized -G Ninja "$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=/-DCMAKE_C_COMPILER=/p' build/CMakeCache.txt)" >/dev/null
cmake -B build-sanitized -DWAVECHECK_SANITIZE=ON -DWAVECHECK_TESTS=ON --log-level=WARNING >/dev/null
cmake --build build-sanitized --target test_machine_reader >/dev/null
build-sanitized/tests/test_machine_reader "${1:-100}"
