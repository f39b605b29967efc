	.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b64 s[0:1], -1
	scratch_store_dword off, v5, s32        ; 4-byte Folded Spill
	s_mov_b64 exec, s[0:1]
	v_mov_b32_e32 v3, v1
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1 killed $exec
	v_mov_b32_e32 v1, v3
	v_accvgpr_write_b32 a0, v1              ;  Reload Reuse
	v_accvgpr_write_b32 a1, v0              ;  Reload Reuse
	v_and_b32_e32 v0, 1, v2
	v_cmp_ne_u32_e64 s[0:1], 0, v0
                                        ; implicit-def: $vgpr5 : SGPR spill to VGPR lane
	s_nop 1
	v_writelane_b32 v5, s0, 0
	s_nop 1
	v_writelane_b32 v5, s1, 1
	s_mov_b32 s0, 0
	s_mov_b64 s[2:3], 0
	s_mov_b64 s[4:5], 0
                                        ; implicit-def: $sgpr6_sgpr7
                                        ; implicit-def: $sgpr6_sgpr7
                                        ; implicit-def: $sgpr6_sgpr7
	v_writelane_b32 v5, s4, 2
	s_nop 1
	v_writelane_b32 v5, s5, 3
                                        ; implicit-def: $sgpr4_sgpr5
	v_writelane_b32 v5, s2, 4
	s_nop 1
	v_writelane_b32 v5, s3, 5
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_write_b32 a2, v5              ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_mov_b32_e32 v0, s0
	v_accvgpr_write_b32 a3, v0              ;  Reload Reuse
.LBB0_1:                                ; %b1
                                        ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_read_b32 v5, a2               ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_readlane_b32 s2, v5, 0
	v_readlane_b32 s3, v5, 1
	v_readlane_b32 s8, v5, 6
	v_readlane_b32 s9, v5, 7
	v_readlane_b32 s6, v5, 8
	v_readlane_b32 s7, v5, 9
	v_readlane_b32 s4, v5, 10
	v_readlane_b32 s5, v5, 11
	v_readlane_b32 s0, v5, 2
	v_readlane_b32 s1, v5, 3
	v_readlane_b32 s10, v5, 12
	v_readlane_b32 s11, v5, 13
	v_readlane_b32 s12, v5, 4
	v_readlane_b32 s13, v5, 5
	v_accvgpr_read_b32 v0, a3               ;  Reload Reuse
	v_writelane_b32 v5, s12, 14
	s_nop 1
	v_writelane_b32 v5, s13, 15
	v_writelane_b32 v5, s10, 16
	s_nop 1
	v_writelane_b32 v5, s11, 17
	v_writelane_b32 v5, s8, 18
	s_nop 1
	v_writelane_b32 v5, s9, 19
	s_mov_b64 s[8:9], -1
	s_andn2_b64 s[4:5], s[4:5], exec
	s_and_b64 s[10:11], exec, s[0:1]
	s_or_b64 s[4:5], s[4:5], s[10:11]
	v_writelane_b32 v5, s4, 20
	s_nop 1
	v_writelane_b32 v5, s5, 21
	s_andn2_b64 s[6:7], s[6:7], exec
	s_and_b64 s[8:9], exec, s[8:9]
	s_or_b64 s[6:7], s[6:7], s[8:9]
	v_writelane_b32 v5, s6, 22
	s_nop 1
	v_writelane_b32 v5, s7, 23
	v_writelane_b32 v5, s6, 24
	s_nop 1
	v_writelane_b32 v5, s7, 25
	v_writelane_b32 v5, s4, 26
	s_nop 1
	v_writelane_b32 v5, s5, 27
	v_writelane_b32 v5, s0, 28
	s_nop 1
	v_writelane_b32 v5, s1, 29
	v_accvgpr_write_b32 a4, v0              ;  Reload Reuse
	s_mov_b64 s[0:1], exec
	v_writelane_b32 v5, s0, 30
	s_nop 1
	v_writelane_b32 v5, s1, 31
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_write_b32 a2, v5              ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	s_and_b64 s[0:1], s[0:1], s[2:3]
	s_mov_b64 exec, s[0:1]
	s_cbranch_execz .LBB0_3
; %bb.2:                                ; %b2
                                        ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_read_b32 v5, a2               ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_readlane_b32 s4, v5, 22
	v_readlane_b32 s5, v5, 23
	v_readlane_b32 s2, v5, 20
	v_readlane_b32 s3, v5, 21
	s_mov_b32 s0, 0
	s_mov_b64 s[6:7], 0
	s_mov_b64 s[8:9], 0
	s_andn2_b64 s[2:3], s[2:3], exec
	s_and_b64 s[8:9], exec, s[8:9]
	s_or_b64 s[2:3], s[2:3], s[8:9]
	s_andn2_b64 s[4:5], s[4:5], exec
	s_and_b64 s[6:7], exec, s[6:7]
	s_or_b64 s[4:5], s[4:5], s[6:7]
	v_writelane_b32 v5, s4, 24
	s_nop 1
	v_writelane_b32 v5, s5, 25
	v_writelane_b32 v5, s2, 26
	s_nop 1
	v_writelane_b32 v5, s3, 27
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_write_b32 a2, v5              ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
                                        ; implicit-def: $sgpr2_sgpr3
	v_mov_b32_e32 v0, s0
	v_accvgpr_write_b32 a4, v0              ;  Reload Reuse
.LBB0_3:                                ; %Flow
                                        ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_read_b32 v5, a2               ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_readlane_b32 s0, v5, 30
	v_readlane_b32 s1, v5, 31
	s_or_b64 exec, exec, s[0:1]
	v_readlane_b32 s10, v5, 18
	v_readlane_b32 s11, v5, 19
	v_readlane_b32 s2, v5, 16
	v_readlane_b32 s3, v5, 17
	v_readlane_b32 s12, v5, 14
	v_readlane_b32 s13, v5, 15
	v_readlane_b32 s8, v5, 24
	v_readlane_b32 s9, v5, 25
	v_readlane_b32 s6, v5, 26
	v_readlane_b32 s7, v5, 27
	v_readlane_b32 s4, v5, 28
	v_readlane_b32 s5, v5, 29
	v_accvgpr_read_b32 v0, a4               ;  Reload Reuse
	s_mov_b64 s[0:1], s[8:9]
	s_and_b64 s[0:1], exec, s[0:1]
	s_or_b64 s[0:1], s[0:1], s[12:13]
	s_andn2_b64 s[2:3], s[2:3], exec
	s_and_b64 s[12:13], exec, s[6:7]
	s_or_b64 s[2:3], s[2:3], s[12:13]
	s_andn2_b64 s[4:5], s[4:5], exec
	s_and_b64 s[12:13], exec, s[6:7]
	s_or_b64 s[4:5], s[4:5], s[12:13]
	s_andn2_b64 s[10:11], s[10:11], exec
	s_and_b64 s[12:13], exec, s[2:3]
	s_or_b64 s[10:11], s[10:11], s[12:13]
	v_writelane_b32 v5, s10, 32
	s_nop 1
	v_writelane_b32 v5, s11, 33
	v_writelane_b32 v5, s10, 6
	s_nop 1
	v_writelane_b32 v5, s11, 7
	v_writelane_b32 v5, s8, 8
	s_nop 1
	v_writelane_b32 v5, s9, 9
	v_writelane_b32 v5, s6, 10
	s_nop 1
	v_writelane_b32 v5, s7, 11
	v_writelane_b32 v5, s4, 2
	s_nop 1
	v_writelane_b32 v5, s5, 3
	v_writelane_b32 v5, s2, 12
	s_nop 1
	v_writelane_b32 v5, s3, 13
	s_mov_b64 s[2:3], s[0:1]
	v_writelane_b32 v5, s2, 4
	s_nop 1
	v_writelane_b32 v5, s3, 5
	v_mov_b32_e32 v1, v0
	v_accvgpr_write_b32 a3, v1              ;  Reload Reuse
	v_accvgpr_write_b32 a5, v0              ;  Reload Reuse
	s_mov_b64 s[2:3], s[0:1]
	v_writelane_b32 v5, s2, 34
	s_nop 1
	v_writelane_b32 v5, s3, 35
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_write_b32 a2, v5              ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	s_andn2_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB0_1
; %bb.4:                                ; %b3
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_read_b32 v5, a2               ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_readlane_b32 s0, v5, 34
	v_readlane_b32 s1, v5, 35
	v_readlane_b32 s2, v5, 32
	v_readlane_b32 s3, v5, 33
	v_accvgpr_read_b32 v0, a5               ;  Reload Reuse
	v_accvgpr_write_b32 a6, v0              ;  Reload Reuse
	v_writelane_b32 v5, s2, 36
	s_nop 1
	v_writelane_b32 v5, s3, 37
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_write_b32 a2, v5              ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	s_or_b64 exec, exec, s[0:1]
; %bb.5:                                ; %b3
	s_or_saveexec_b64 s[16:17], -1
	v_accvgpr_read_b32 v5, a2               ;  Reload Reuse
	s_mov_b64 exec, s[16:17]
	v_readlane_b32 s0, v5, 36
	v_readlane_b32 s1, v5, 37
	v_accvgpr_read_b32 v3, a0               ;  Reload Reuse
	v_accvgpr_read_b32 v2, a1               ;  Reload Reuse
	v_accvgpr_read_b32 v1, a6               ;  Reload Reuse
	v_mov_b32_e32 v4, -1
	v_mov_b32_e32 v0, 0
	v_cndmask_b32_e64 v0, v0, v4, s[0:1]
	global_store_dword v[2:3], v1, off
	s_xor_saveexec_b64 s[0:1], -1
	scratch_load_dword v5, off, s32         ; 4-byte Folded Reload
	s_mov_b64 exec, s[0:1]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 6
	.set f.num_agpr, 7
	.set f.numbered_sgpr, 33
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 8
	.set f.uses_vcc, 0
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 1304
; TotalNumSgprs: 39
; NumVgprs: 6
; NumAgprs: 7
; TotalNumVgprs: 15
; ScratchSize: 8
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 6
	.set amdgpu.max_num_agpr, 7
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx950
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
