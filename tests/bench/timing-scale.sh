#!/usr/bin/env bash
# How the check of waits and wait states grows: `validate` on a code object of one function with
# 100,000 and with 1,000,000 instructions, right and with its last wait missing. The code is loops
# of loads, branches, matrix products and stores inside longer loops. Best of three, in seconds of
# processor time, reading included.
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

program() {
    python3 - "$@" <<'PYTHON'
import sys
count, is_right = int(sys.argv[1]), sys.argv[2] == "right"
print('.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n.text\n.globl f\n.type f,@function\nf:')
for i in range(count // 25):
    v = 16 + 8 * (i % 24)
    wait = "s_waitcnt lgkmcnt(0)" if is_right or i + 1 < count // 25 else "s_nop 0"
    print(f""".L{i}:
s_mov_b32 s8, 0
.Lloop{i}:
global_load_dwordx2 v[{v}:{v + 1}], v0, s[0:1]
global_load_dwordx2 v[{v + 2}:{v + 3}], v0, s[2:3]
ds_read_b32 v{v + 4}, v1
s_add_i32 s8, s8, 1
v_cmp_lt_u32 vcc, s8, v2
s_and_saveexec_b64 s[10:11], vcc
s_cbranch_execz .Lskip{i}
s_waitcnt vmcnt(1)
v_exp_f32 v3, v{v}
v_add_u32 v0, 4, v0
v_add_f32 v4, v3, v4
.Lskip{i}:
s_or_b64 exec, exec, s[10:11]
s_waitcnt vmcnt(0)
v_mfma_f32_16x16x16_f16 a[0:3], v[{v}:{v + 1}], v[{v + 2}:{v + 3}], a[0:3]
{wait}
v_add_f32 v5, v{v + 4}, v5
s_cmp_lt_u32 s8, s9
s_cbranch_scc1 .Lloop{i}
s_nop 2
global_store_dwordx4 v0, a[0:3], s[4:5]
ds_write_b32 v1, v5
s_cmp_eq_u32 s12, s13
s_cbranch_scc1 .L{i - i % 500}""")
print("s_endpgm\n.Lfunc_end0:\n.size f, .Lfunc_end0-f")
PYTHON
}

for kind in right wrong; do
    for count in 100000 1000000; do
        program $count $kind | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o "$work/f.o"
        best=$(for _ in 1 2 3; do
            /usr/bin/time -q -f '%U + %S' -o "$work/cpu" validate "$work/f.o" > "$work/log" || true
            jq -n "($(cat "$work/cpu")) * 100 | round / 100"
        done | sort -n | head -1)
        echo "$count instructions, $kind: $(head -1 "$work/log" | cut -d: -f2) in $best s"
    done
done
