	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	8
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_load_dwordx8 s[60:67], s[8:9], 0x0
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s16, s67, 0x2800
	s_mul_hi_i32 s17, s67, 0x2800
	s_load_dwordx16 s[0:15], s[16:17], 0x0
	s_load_dwordx16 s[36:51], s[60:61], 0x0
	s_load_dwordx2 s[34:35], s[60:61], 0x0
	s_load_dwordx4 s[72:75], s[62:63], 0x0
                                        ; kill: killed $sgpr62_sgpr63
                                        ; kill: killed $sgpr16 killed $sgpr17
	s_load_dwordx8 s[52:59], s[64:65], 0x0
	s_load_dwordx4 s[68:71], s[64:65], 0x20
	s_load_dwordx16 s[16:31], s[64:65], 0x0
	s_bitcmp1_b32 s66, 0
	s_cselect_b64 s[62:63], -1, 0
	s_xor_b64 s[62:63], s[62:63], -1
.LBB0_1:                                ; %b1
                                        ; =>This Inner Loop Header: Depth=1
	s_andn2_b64 vcc, exec, s[62:63]
	s_cbranch_vccnz .LBB0_1
; %bb.2:                                ; %b2
	v_mov_b32_e32 v22, 0
	v_mov_b32_e32 v16, 48
	v_mov_b32_e32 v18, 32
	v_mov_b32_e32 v20, 16
	v_mov_b32_e32 v23, 0
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v1, s49
	v_mov_b32_e32 v0, s48
	v_mov_b32_e32 v15, s39
	v_mov_b32_e32 v14, s38
	v_mov_b32_e32 v13, s37
	v_mov_b32_e32 v12, s36
	v_mov_b32_e32 v17, 0
	v_mov_b32_e32 v19, 0
	v_mov_b32_e32 v21, 0
	v_mov_b32_e32 v3, s51
	v_mov_b32_e32 v2, s50
	v_mov_b32_e32 v7, s47
	v_mov_b32_e32 v6, s46
	v_mov_b32_e32 v5, s45
	v_mov_b32_e32 v4, s44
	v_mov_b32_e32 v11, s43
	v_mov_b32_e32 v10, s42
	v_mov_b32_e32 v9, s41
	v_mov_b32_e32 v8, s40
	global_store_dwordx4 v[22:23], v[12:15], off
	global_store_dwordx4 v[20:21], v[8:11], off
	global_store_dwordx4 v[18:19], v[4:7], off
	global_store_dwordx4 v[16:17], v[0:3], off
	v_mov_b32_e32 v24, 0
	v_mov_b32_e32 v0, s34
	v_mov_b32_e32 v1, s35
	global_store_dwordx2 v24, v[0:1], s[60:61]
	v_mov_b32_e32 v3, s31
	v_mov_b32_e32 v2, s30
	v_mov_b32_e32 v1, s29
	v_mov_b32_e32 v0, s28
	v_mov_b32_e32 v15, s19
	v_mov_b32_e32 v14, s18
	v_mov_b32_e32 v13, s17
	v_mov_b32_e32 v12, s16
	v_mov_b32_e32 v7, s27
	v_mov_b32_e32 v6, s26
	v_mov_b32_e32 v5, s25
	v_mov_b32_e32 v4, s24
	v_mov_b32_e32 v11, s23
	v_mov_b32_e32 v10, s22
	v_mov_b32_e32 v9, s21
	v_mov_b32_e32 v8, s20
	global_store_dwordx4 v[22:23], v[12:15], off
	global_store_dwordx4 v[20:21], v[8:11], off
	global_store_dwordx4 v[18:19], v[4:7], off
	global_store_dwordx4 v[16:17], v[0:3], off
	v_mov_b32_e32 v7, s7
	v_mov_b32_e32 v0, s72
	v_mov_b32_e32 v1, s73
	v_mov_b32_e32 v2, s74
	v_mov_b32_e32 v3, s75
	global_store_dwordx4 v24, v[0:3], s[60:61]
	v_mov_b32_e32 v6, s6
	v_mov_b32_e32 v3, s3
	v_mov_b32_e32 v2, s2
	v_mov_b32_e32 v1, s1
	v_mov_b32_e32 v0, s0
	global_store_dwordx4 v[22:23], v[0:3], off
	v_mov_b32_e32 v5, s5
	v_mov_b32_e32 v3, s55
	v_mov_b32_e32 v2, s54
	v_mov_b32_e32 v1, s53
	v_mov_b32_e32 v0, s52
	v_mov_b32_e32 v4, s4
	v_mov_b32_e32 v15, s71
	v_mov_b32_e32 v14, s70
	v_mov_b32_e32 v13, s69
	v_mov_b32_e32 v12, s68
	global_store_dwordx4 v[20:21], v[4:7], off
	global_store_dwordx4 v[22:23], v[0:3], off
	v_mov_b32_e32 v7, s11
	v_mov_b32_e32 v3, s15
	v_mov_b32_e32 v2, s14
	v_mov_b32_e32 v1, s13
	v_mov_b32_e32 v0, s12
	v_mov_b32_e32 v6, s10
	v_mov_b32_e32 v5, s9
	v_mov_b32_e32 v4, s8
	v_mov_b32_e32 v11, s59
	v_mov_b32_e32 v10, s58
	v_mov_b32_e32 v9, s57
	v_mov_b32_e32 v8, s56
	global_store_dwordx4 v[22:23], v[12:15], off
	global_store_dwordx4 v[20:21], v[8:11], off
	global_store_dwordx4 v[18:19], v[4:7], off
	global_store_dwordx4 v[16:17], v[0:3], off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel f
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 288
		.amdhsa_user_sgpr_count 14
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_flat_scratch_init 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr 25
		.amdhsa_next_free_sgpr 76
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 25
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 76
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 0
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 548
; TotalNumSgprs: 80
; NumVgprs: 25
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 9
; VGPRBlocks: 6
; NumSGPRsForWavesPerEU: 80
; NumVGPRsForWavesPerEU: 25
; Occupancy: 9
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 14
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 1
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 2
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .name:           a0
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           a1
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           a2
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
      - .name:           a3
        .offset:         24
        .size:           1
        .value_kind:     by_value
      - .name:           a4
        .offset:         28
        .size:           4
        .value_kind:     by_value
      - .offset:         32
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         36
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         40
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         44
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         46
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         48
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         50
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         52
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         54
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         80
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         88
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         96
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         112
        .size:           8
        .value_kind:     hidden_hostcall_buffer
      - .offset:         120
        .size:           8
        .value_kind:     hidden_multigrid_sync_arg
      - .offset:         128
        .size:           8
        .value_kind:     hidden_heap_v1
      - .offset:         136
        .size:           8
        .value_kind:     hidden_default_queue
      - .offset:         144
        .size:           8
        .value_kind:     hidden_completion_action
      - .offset:         232
        .size:           8
        .value_kind:     hidden_queue_ptr
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 288
    .max_flat_workgroup_size: 64
    .max_num_workgroups_x: 1
    .max_num_workgroups_y: 1
    .max_num_workgroups_z: 1
    .name:           f
    .private_segment_fixed_size: 0
    .sgpr_count:     80
    .sgpr_spill_count: 0
    .symbol:         f.kd
    .uses_dynamic_stack: false
    .vgpr_count:     25
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
