	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_ashrrev_i32_e32 v0, 31, v1
	v_add_nc_u32_e32 v1, v1, v0
	v_xor_b32_e32 v2, v1, v0
	v_cvt_f32_u32_e32 v0, v2
	v_sub_nc_u32_e32 v1, 0, v2
	v_rcp_f32_e32 v0, v0
	v_mul_f32_e32 v0, 0x4f7ffffe, v0
	v_cvt_u32_f32_e32 v3, v0
	v_mul_lo_u32 v4, v1, v3
	v_mad_u64_u32 v[0:1], null, v3, v4, 0
	v_add_nc_u32_e32 v0, v3, v1
	v_mov_b32_e32 v1, 0
	v_lshrrev_b64 v[0:1], 30, v[0:1]
	v_bfe_u32 v0, v0, 0, 32
	v_mul_lo_u32 v0, v0, v2
	v_sub_nc_u32_e32 v0, 4, v0
	v_sub_nc_u32_e32 v1, v0, v2
	v_cmp_ge_u32_e32 vcc_lo, v0, v2
	v_cndmask_b32_e32 v0, v0, v1, vcc_lo
	v_sub_nc_u32_e32 v1, v0, v2
	v_cmp_ge_u32_e32 vcc_lo, v0, v2
	v_cndmask_b32_e32 v0, v0, v1, vcc_lo
	v_ashrrev_i32_e32 v1, 31, v0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 5
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 32
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 0
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 124
; TotalNumSgprs: 34
; NumVgprs: 5
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 5
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
