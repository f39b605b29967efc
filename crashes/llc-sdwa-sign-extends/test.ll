; RUN: llc -mcpu=gfx900 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, 1
; MISCOMPILED{LITERAL}: v_cmp_lt_i16_sdwa s[6:7], sext(v0), v2 src0_sel:BYTE_0 src1_sel:DWORD
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: s_and_saveexec_b64 s[4:5], s[6:7]
; MISCOMPILED{LITERAL}: v_add_u32_sdwa v1, sext(v0), v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, v1
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

define i32 @f(i32 %a0) {
entry:
  %v0 = trunc i32 %a0 to i8
  br label %b3

b1:
  %v1 = zext i8 %v0 to i32
  %v2 = add i32 %v1, 1
  ret i32 %v2

b2:
  ret i32 0

b3:
  %v3 = icmp slt i8 0, %v0
  %v4 = xor i1 %v3, true
  %v5 = xor i1 %v4, true
  br i1 %v5, label %b2, label %b1
}
