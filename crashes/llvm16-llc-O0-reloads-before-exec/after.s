	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	s_xor_saveexec_b32 s4, -1
	buffer_store_dword v4, off, s[0:3], s32 offset:12 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s4
	buffer_store_dword v3, off, s[0:3], s32 offset:8 ; 4-byte Folded Spill
	v_mov_b32_e32 v3, v1
                                        ; implicit-def: $sgpr4
                                        ; implicit-def: $sgpr4
                                        ; kill: def $vgpr3 killed $vgpr3 killed $exec
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1 killed $exec
	v_mov_b32_e32 v1, v3
	v_and_b32_e64 v2, 1, v2
	v_cmp_eq_u32_e64 s4, v2, 1
	buffer_store_dword v0, off, s[0:3], s32 ; 4-byte Folded Spill
	buffer_store_dword v1, off, s[0:3], s32 offset:4 ; 4-byte Folded Spill
	s_mov_b32 s5, -1
	s_xor_b32 s5, s4, s5
	s_mov_b32 s4, exec_lo
	v_writelane_b32 v4, s4, 0
	s_and_b32 s4, s4, s5
	s_mov_b32 exec_lo, s4
	s_cbranch_execz .LBB0_2
; %bb.1:                                ; %b1
.LBB0_2:                                ; %b2
	buffer_load_dword v0, off, s[0:3], s32  ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], s32 offset:4 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], s32 offset:8 ; 4-byte Folded Reload
	v_readlane_b32 s4, v4, 0
	s_or_b32 exec_lo, exec_lo, s4
	s_waitcnt vmcnt(0)
	global_store_dword v[0:1], v2, off
	s_xor_saveexec_b32 s4, -1
	buffer_load_dword v4, off, s[0:3], s32 offset:12 ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s4
	s_waitcnt vmcnt(0)
	s_waitcnt_vscnt null, 0x0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.section	.AMDGPU.csdata
; Function info:
; codeLenInByte = 180
; NumSgprs: 33
; NumVgprs: 5
; ScratchSize: 20
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	".note.GNU-stack"
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 1
...

	.end_amdgpu_metadata
