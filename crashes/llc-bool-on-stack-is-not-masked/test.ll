; RUN: llc -mcpu=gfx1201 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_wait_loadcnt_dscnt 0x0
; MISCOMPILED{LITERAL}: s_wait_expcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_samplecnt 0x0
; MISCOMPILED{LITERAL}: s_wait_bvhcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: scratch_load_u8 v1, off, s32
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v0, v0, v1
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define hidden i32 @f.callee(i32 %a0, <4 x i32> %a1, <4 x i32> %a2, <4 x i32> %a3, <4 x i32> %a4, <4 x i32> %a5, <4 x i32> %a6, <4 x i32> %a7, i64 %a8, i1 %a9) {
entry:
  %v0 = sext i1 %a9 to i32
  %v1 = add i32 %a0, %v0
  ret i32 %v1
}
