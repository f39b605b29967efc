; RUN: llc -mcpu=gfx950 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s1, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s2, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s3, s0
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[0:1], s[0:1]
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[2:3], s[2:3]
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[0:3], 0
; MISCOMPILED{LITERAL}: v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[0:1], a[0:3]
; MISCOMPILED{LITERAL}: s_nop 7
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a0
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v1, a1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v2, a2
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v3, a3
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half>, <8 x half>, <4 x float>, i32 immarg, i32 immarg, i32 immarg)

declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32 immarg, i32 immarg, i32 immarg)

define <4 x float> @f() {
entry:
  %v0 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half> zeroinitializer, <8 x half> zeroinitializer, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %v1 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> zeroinitializer, <4 x half> zeroinitializer, <4 x float> %v0, i32 0, i32 0, i32 0)
  ret <4 x float> %v1
}
