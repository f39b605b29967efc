	.amdgcn_target "amdgcn-amd-amdpal--gfx900"
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s7, 0
	s_mov_b32 s4, -1
	v_mov_b32_e32 v0, s7
	v_mbcnt_hi_u32_b32 v1, s4, v0
	v_cvt_f32_u32_e64 v3, v1
	v_rcp_f32_e64 v0, v3
	s_mov_b32 s4, 0x4f800000
	v_mul_f32_e64 v0, v0, s4
	v_trunc_f32_e64 v0, v0
	v_mad_f32 v2, -v0, v3, s4
	v_cmp_ge_f32_e64 s[4:5], |v2|, v3
	s_mov_b32 s6, 1
	v_mov_b32_e32 v2, s7
	v_mov_b32_e32 v3, s6
	v_cndmask_b32_e64 v2, v2, v3, s[4:5]
	v_cvt_u32_f32_e64 v0, v0
	v_add_u32_e64 v0, v0, v2
	v_mul_lo_u32 v0, v0, v1
	s_mov_b32 s4, 31
	v_bfi_b32 v0, v0, 0, s4
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 4
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 32
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 0
	.set f.uses_vcc, 0
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 140
; TotalNumSgprs: 36
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 4
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx900"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:      {}
...
	.end_amdgpu_pal_metadata
