; RUN: llc -mcpu=gfx900 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_load_dwordx8 s[60:67], s[8:9], 0x0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mul_i32 s16, s67, 0x2800
; MISCOMPILED{LITERAL}: s_mul_hi_i32 s17, s67, 0x2800
; MISCOMPILED{LITERAL}: s_load_dwordx16 s[0:15], s[16:17], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx16 s[36:51], s[60:61], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[34:35], s[60:61], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx4 s[72:75], s[62:63], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx8 s[52:59], s[64:65], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx4 s[68:71], s[64:65], 0x20
; MISCOMPILED{LITERAL}: s_load_dwordx16 s[16:31], s[64:65], 0x0
; MISCOMPILED{LITERAL}: s_bitcmp1_b32 s66, 0
; MISCOMPILED{LITERAL}: s_cselect_b64 s[62:63], -1, 0
; MISCOMPILED{LITERAL}: s_xor_b64 s[62:63], s[62:63], -1
; MISCOMPILED{LITERAL}: s_andn2_b64 vcc, exec, s[62:63]
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v22, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v16, 48
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v18, 32
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v20, 16
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v23, 0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s49
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s48
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v15, s39
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v14, s38
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v13, s37
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v12, s36
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v17, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v19, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v21, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s51
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s50
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v7, s47
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v6, s46
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v5, s45
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v4, s44
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v11, s43
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v10, s42
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v9, s41
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v8, s40
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[22:23], v[12:15], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[20:21], v[8:11], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[18:19], v[4:7], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[16:17], v[0:3], off
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v24, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s34
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s35
; MISCOMPILED{LITERAL}: global_store_dwordx2 v24, v[0:1], s[60:61]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s31
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s30
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s29
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s28
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v15, s19
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v14, s18
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v13, s17
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v12, s16
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v7, s27
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v6, s26
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v5, s25
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v4, s24
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v11, s23
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v10, s22
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v9, s21
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v8, s20
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[22:23], v[12:15], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[20:21], v[8:11], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[18:19], v[4:7], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[16:17], v[0:3], off
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v7, s7
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s72
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s73
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s74
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s75
; MISCOMPILED{LITERAL}: global_store_dwordx4 v24, v[0:3], s[60:61]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v6, s6
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s3
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s2
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[22:23], v[0:3], off
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v5, s5
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s55
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s54
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s53
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s52
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v4, s4
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v15, s71
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v14, s70
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v13, s69
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v12, s68
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[20:21], v[4:7], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[22:23], v[0:3], off
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v7, s11
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s15
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s14
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s13
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s12
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v6, s10
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v5, s9
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v4, s8
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v11, s59
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v10, s58
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v9, s57
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v8, s56
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[22:23], v[12:15], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[20:21], v[8:11], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[18:19], v[4:7], off
; MISCOMPILED{LITERAL}: global_store_dwordx4 v[16:17], v[0:3], off
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i32:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias align 16 dereferenceable(2048) %a0, ptr addrspace(1) noalias align 16 dereferenceable(163840) %a1, ptr addrspace(1) noalias align 16 dereferenceable(512) %a2, i1 %a3, i32 %a4) #0 {
entry:
  %v0 = getelementptr [2560 x i32], ptr addrspace(1) null, i32 %a4
  %v1 = getelementptr i32, ptr addrspace(1) %a2, i32 8
  %v2 = load <4 x i32>, ptr addrspace(1) %v1, align 4
  %v3 = load <8 x i32>, ptr addrspace(1) %a2, align 4
  %v4 = load <16 x i32>, ptr addrspace(1) %v0, align 4
  %v5 = load <4 x i32>, ptr addrspace(1) %a1, align 4
  %v6 = load <16 x i32>, ptr addrspace(1) %a2, align 4
  %v7 = load <2 x i32>, ptr addrspace(1) %a0, align 4
  %v8 = load <16 x i32>, ptr addrspace(1) %a0, align 4
  br label %b1

b1:
  br i1 %a3, label %b1, label %b2

b2:
  store <16 x i32> %v8, ptr addrspace(1) null, align 4
  store <2 x i32> %v7, ptr addrspace(1) %a0, align 4
  store <16 x i32> %v6, ptr addrspace(1) null, align 4
  store <4 x i32> %v5, ptr addrspace(1) %a0, align 4
  store <16 x i32> %v4, ptr addrspace(1) null, align 4
  store <8 x i32> %v3, ptr addrspace(1) null, align 4
  store <4 x i32> %v2, ptr addrspace(1) null, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-max-num-workgroups"="1,1,1" "amdgpu-sched-strategy"="iterative-ilp" }
