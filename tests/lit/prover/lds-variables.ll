; amdgpu-lower-module-lds is proved, and no broken form of its output is.
; REQUIRES: llvm-22
; RUN: opt -S -passes=amdgpu-lower-module-lds %s -o %t.ll
; RUN: validate %s %t.ll | FileCheck %s
; CHECK: @k: proved

; RUN: for edit in '/to_b =/s/i32 0, i32 1/i32 0, i32 0/' 's/"amdgpu-lds-size"="512"/"amdgpu-lds-size"="256"/' \
; RUN:     '/from_b =/s/!noalias !1/!noalias !4/' 's/{i32 0, i32 1}/{i32 4, i32 5}/' \
; RUN:     's/type { .64 x i32./type { [32 x i32]/;s/="512"/="384"/' 's/poison, align 16/poison, align 2/' \
; RUN:     's/internal addrspace/internal thread_local addrspace/' 's/="512"/="512x"/' 's/="512"/="0512"/' \
; RUN:     's/{i32 0, i32 1}/{i32 0, i32 1, i32 8, i32 9}/'; do \
; RUN:   sed "$edit" %t.ll > %t.broken.ll; \
; RUN:   validate --timeout 1 %s %t.broken.ll; status=$?; \
; RUN:   test $status = 1 -o $status = 3 || exit 1; \
; RUN: done

target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(3) global [64 x i32] undef, align 4
@b = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 noundef %x) "amdgpu-flat-work-group-size"="64,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to_a = getelementptr inbounds i32, ptr addrspace(3) @a, i32 %id
  %to_b = getelementptr inbounds i32, ptr addrspace(3) @b, i32 %id
  store i32 %id, ptr addrspace(3) %to_a
  store i32 %x, ptr addrspace(3) %to_b
  call void @llvm.amdgcn.s.barrier()
  %from_a = load i32, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @a, i32 8)
  %from_b = load i32, ptr addrspace(3) %to_b
  %sum = add i32 %from_a, %from_b
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %place
  ret void
}
