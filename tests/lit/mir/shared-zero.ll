; After the divergence lowering, one zero starts both a loop's mask and values that differ between lanes.
; RUN: llc -mcpu=gfx1100 -global-isel %s -stop-after=amdgpu-global-isel-divergence-lowering -o %t.mir
; RUN: %{exits} 3 validate %s %t.mir --steps execute --timeout 2 | FileCheck %s
; CHECK: @f: unknown: no proof was tried

target triple = "amdgcn-amd-amdpal"

define amdgpu_cs float @f(ptr addrspace(1) inreg noalias align 16 dereferenceable(2048) %out, ptr addrspace(1) inreg noalias align 16 dereferenceable(32) %in, i32 inreg %u0, i32 inreg %u1, i32 %d0, i32 %d1) {
b0:
  %v0 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v1 = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %v0)
  %v2 = getelementptr [32 x i8], ptr addrspace(1) %out, i32 %v1
  %v3 = alloca [2 x i64], align 16, addrspace(5)
  store i64 36, ptr addrspace(5) %v3, align 8
  %v4 = getelementptr i8, ptr addrspace(5) %v3, i32 8
  store i64 -1, ptr addrspace(5) %v4, align 8
  %v5 = or i32 %v0, 0
  %v6 = lshr i32 %v5, 31
  %v7 = and i32 %d1, 4
  %v8 = icmp eq i32 %v7, 0
  br i1 %v8, label %b1, label %b2
b1:
  %v9 = phi i32 [ -499122394, %b0 ], [ %v9, %b1 ], [ %v20, %b4 ]
  %v10 = phi i32 [ 1, %b0 ], [ %v10, %b1 ], [ %v16, %b4 ]
  %v11 = phi i32 [ 0, %b0 ], [ %v12, %b1 ], [ %v21, %b4 ]
  %v12 = add i32 %v11, 1
  %v13 = and i32 %v12, 3
  %v14 = icmp uge i32 %v12, %v13
  br i1 %v14, label %b2, label %b1
b2:
  %v15 = phi i32 [ -499122394, %b0 ], [ %v9, %b1 ], [ %v15, %b2 ]
  %v16 = phi i32 [ 1, %b0 ], [ %v10, %b1 ], [ %v16, %b2 ]
  %v17 = phi i32 [ 0, %b0 ], [ %v12, %b1 ], [ %v18, %b2 ]
  %v18 = add i32 %v17, 1
  %v19 = icmp slt i32 %v17, 4
  br i1 %v19, label %b2, label %b3
b3:
  br i1 %v19, label %b5, label %b4
b4:
  %v20 = add i32 %v0, %v15
  %v21 = add i32 %v18, 1
  %v22 = icmp slt i32 %v21, 4
  br i1 %v22, label %b1, label %b5
b5:
  %v23 = phi i32 [ %v15, %b3 ], [ %v20, %b4 ]
  %v24 = phi i32 [ %v18, %b3 ], [ %v21, %b4 ]
  %v25 = getelementptr i8, ptr addrspace(1) %v2, i32 16
  store i32 %v16, ptr addrspace(1) %v25, align 8
  %v26 = getelementptr i8, ptr addrspace(1) %v2, i32 8
  store i32 %v6, ptr addrspace(1) %v26, align 8
  %v27 = bitcast i32 %v23 to float
  ret float %v27
}

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)
