	.amdgcn_target "amdgcn-amd-amdhsa--gfx908"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b64 s[4:5], -1
	buffer_store_dword v2, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b64 exec, s[4:5]
	v_accvgpr_write_b32 a0, v0              ;  Reload Reuse
	v_mov_b32_e32 v0, 0
	s_nop 1
	v_accvgpr_write_b32 a1, v0              ;  Reload Reuse
.LBB0_1:                                ; %b1
                                        ; =>This Inner Loop Header: Depth=1
	s_nop 2
	v_accvgpr_read_b32 v0, a1               ;  Reload Reuse
	s_nop 1
	v_accvgpr_write_b32 a2, v0              ;  Reload Reuse
	s_mov_b64 s[4:5], -1
	s_and_b64 vcc, exec, s[4:5]
                                        ; implicit-def: $vgpr2 : SGPR spill to VGPR lane
	v_writelane_b32 v2, s4, 0
	v_writelane_b32 v2, s5, 1
	s_or_saveexec_b64 s[8:9], -1
	s_nop 0
	v_accvgpr_write_b32 a3, v2              ;  Reload Reuse
	s_mov_b64 exec, s[8:9]
	s_cbranch_vccnz .LBB0_3
; %bb.2:                                ; %b2
                                        ;   in Loop: Header=BB0_1 Depth=1
	s_branch .LBB0_4
.LBB0_3:                                ; %Flow
                                        ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[8:9], -1
	v_accvgpr_read_b32 v2, a3               ;  Reload Reuse
	s_mov_b64 exec, s[8:9]
	v_readlane_b32 s4, v2, 0
	v_readlane_b32 s5, v2, 1
	v_accvgpr_read_b32 v0, a2               ;  Reload Reuse
	v_accvgpr_read_b32 v1, a0               ;  Reload Reuse
	s_and_b64 vcc, exec, s[4:5]
	s_nop 0
	v_accvgpr_write_b32 a1, v1              ;  Reload Reuse
	v_accvgpr_write_b32 a4, v0              ;  Reload Reuse
	s_cbranch_vccnz .LBB0_5
	s_branch .LBB0_1
.LBB0_4:                                ; %b3
                                        ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[8:9], -1
	v_accvgpr_read_b32 v2, a3               ;  Reload Reuse
	s_mov_b64 exec, s[8:9]
	s_mov_b64 s[4:5], 0
	v_writelane_b32 v2, s4, 0
	v_writelane_b32 v2, s5, 1
	s_or_saveexec_b64 s[8:9], -1
	s_nop 0
	v_accvgpr_write_b32 a3, v2              ;  Reload Reuse
	s_mov_b64 exec, s[8:9]
	s_branch .LBB0_3
.LBB0_5:                                ; %b4
	s_nop 0
	v_accvgpr_read_b32 v0, a4               ;  Reload Reuse
	s_xor_saveexec_b64 s[4:5], -1
	buffer_load_dword v2, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b64 exec, s[4:5]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 3
	.set f.num_agpr, 5
	.set f.numbered_sgpr, 33
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 8
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 296
; TotalNumSgprs: 37
; NumVgprs: 3
; NumAgprs: 5
; TotalNumVgprs: 5
; ScratchSize: 8
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 5
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx908
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
