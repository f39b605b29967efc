#!/usr/bin/env bash
# The speed of launches: a tiled matrix product as machine code, beside the same product in plain
# scalar C on the host; and how time and memory grow with a launch that is ten times as large.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -S -emit-llvm -x cl \
    tests/bench/product.cl -o - |
    opt-22 -S -passes=internalize,globaldce -internalize-public-api-list=product -o "$work/product.ll"
llc-22 -O2 "$work/product.ll" -o "$work/product.s"
cat >"$work/host.c" <<'C'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int m = atoi(words[1]), n = atoi(words[2]), k = atoi(words[3]);
    float *a = malloc(4 * m * k), *b = malloc(4 * k * n), *c = malloc(4 * m * n);
    fread(a, 4, m * k, fopen(words[4], "rb"));
    fread(b, 4, k * n, fopen(words[5], "rb"));
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int t = 0; t < k; t++)
                sum += a[i * k + t] * b[t * n + j];
            c[i * n + j] = sum;
        }
    return fwrite(c, 4, m * n, fopen(words[6], "wb")) != m * n;
}
C
clang-22 -O2 -fno-vectorize -fno-slp-vectorize -w "$work/host.c" -o "$work/host"

python3 - "$work" <<'PYTHON'
import array, json, os, random, re, subprocess, sys

work = sys.argv[1]
N = K = 400


def measure(*command):
    """The best of three: seconds, peak megabytes and output."""
    runs = []
    for _ in range(3):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, output
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output))
    return min(runs)


def product(m):
    for name, count in ("a", m * K), ("b", K * N):
        with open(f"{work}/{name}.bin", "wb") as file:
            array.array("f", (random.randint(-4, 4) for _ in range(count))).tofile(file)
    with open(f"{work}/launch.json", "w") as file:
        json.dump({"grid": [N // 16, m // 16], "group": [16, 16],
                   "args": {"arg0.0": {"buffer": "a"}, "arg1.0": {"buffer": "b"},
                            "arg2.0": {"buffer": "c"}, "arg3.0": N, "arg4.0": K},
                   "buffers": {"a": {"file": "a.bin"}, "b": {"file": "b.bin"},
                               "c": {"size": 4 * m * N}}}, file)
    host, _, _ = measure(f"{work}/host", str(m), str(N), str(K), f"{work}/a.bin", f"{work}/b.bin",
                         f"{work}/host.bin")
    seconds, megabytes, output = measure(
        "build/wavecheck", "run", f"{work}/product.s", "--source", f"{work}/product.ll",
        "--witness", f"{work}/launch.json", "--out", f"{work}/out")
    assert open(f"{work}/out/c.bin", "rb").read() == open(f"{work}/host.bin", "rb").read()
    instructions = int(re.search(r"(\d+) wave-instructions", output)[1])
    print(f"{m} x {N} x {K}: {instructions / seconds / 1e6:.1f} million wave-instructions a second; "
          f"{seconds:.2f} s, {seconds / host:.1f} times the host's {host:.3f} s; {megabytes:.0f} MB")
    return seconds, megabytes


random.seed(1)
small, large = product(160), product(1600)
print(f"ten times the launch: {large[0] / small[0]:.1f} times the time, "
      f"{large[1] / small[1]:.1f} times the memory")
PYTHON
