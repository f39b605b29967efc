; RUN: llc -mcpu=gfx1100 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v1, s32
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, v0
; MISCOMPILED{LITERAL}: scratch_load_b32 v0, off, s32
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, v0
; MISCOMPILED{LITERAL}: v_mov_b16_e32 v0.l, v1.l
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0x10203
; MISCOMPILED{LITERAL}: v_perm_b32 v0, 0, v0, s0
; MISCOMPILED{LITERAL}: v_mov_b16_e32 v1.l, v2.l
; MISCOMPILED{LITERAL}: v_perm_b32 v1, 0, v1, s0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, v0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, v1
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 32
; MISCOMPILED{LITERAL}: v_lshrrev_b64 v[1:2], s0, v[1:2]
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i64 @llvm.bswap.i64(i64)

define i64 @f(i64 %a0) {
entry:
  %v0 = call i64 @llvm.bswap.i64(i64 %a0)
  ret i64 %v0
}
