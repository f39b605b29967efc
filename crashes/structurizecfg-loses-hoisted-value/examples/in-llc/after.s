	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	s_mov_b32 s1, 0
	s_mov_b32 s2, 0
	s_mov_b32 s0, 0
	s_mov_b32 s3, exec_lo
	v_cmpx_lt_i32_e32 1, v1
	s_wait_alu depctr_sa_sdst(0)
	s_xor_b32 s3, exec_lo, s3
; %bb.1:                                ; %LeafBlock1
	v_cmp_ne_u32_e32 vcc_lo, 2, v1
	s_mov_b32 s0, exec_lo
                                        ; implicit-def: $vgpr1
	s_and_b32 s2, vcc_lo, exec_lo
; %bb.2:                                ; %Flow
	s_wait_alu depctr_sa_sdst(0)
	s_and_not1_saveexec_b32 s3, s3
; %bb.3:                                ; %LeafBlock
	v_cmp_ne_u32_e32 vcc_lo, 1, v1
	s_and_not1_b32 s2, s2, exec_lo
	s_mov_b32 s1, exec_lo
	s_and_b32 s4, vcc_lo, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s2, s2, s4
; %bb.4:                                ; %Flow3
	s_or_b32 exec_lo, exec_lo, s3
	s_wait_alu depctr_sa_sdst(0)
	s_and_saveexec_b32 s3, s2
	s_wait_alu depctr_sa_sdst(0)
	s_xor_b32 s2, exec_lo, s3
; %bb.5:                                ; %b3
	s_and_not1_b32 s0, s0, exec_lo
	s_and_not1_b32 s1, s1, exec_lo
; %bb.6:                                ; %Flow4
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s2
	v_mov_b32_e32 v2, 0
	v_dual_mov_b32 v3, 0 :: v_dual_mov_b32 v4, 0
	v_mov_b32_e32 v5, 0
	s_and_saveexec_b32 s2, s1
; %bb.7:                                ; %b1
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 1
	v_mov_b32_e32 v3, 0
	s_or_b32 s0, s0, exec_lo
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_mov_b32 v5, v1 :: v_dual_mov_b32 v4, v0
; %bb.8:                                ; %Flow5
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s2
	s_and_saveexec_b32 s1, s0
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s1
	v_add_co_u32 v0, vcc_lo, v4, v2
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v1, null, v5, v3, vcc_lo
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 6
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
; codeLenInByte = 220
; TotalNumSgprs: 34
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 6
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
