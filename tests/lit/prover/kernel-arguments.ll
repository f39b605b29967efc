; amdgpu-lower-kernel-arguments is proved, and no broken form of its output is.
; REQUIRES: llvm-22
; RUN: opt -S -passes=amdgpu-lower-kernel-arguments %s -o %t.ll
; RUN: validate %s %t.ll | FileCheck %s
; CHECK: @k: proved

; RUN: for edit in 's/segment, i64 8$/segment, i64 12/' 's/segment, i64 60$/segment, i64 56/' \
; RUN:     's/lshr i32 \(.*\), 16/lshr i32 \1, 8/' 's/<i32 0, i32 1, i32 2>/<i32 0, i32 1, i32 3>/' \
; RUN:     's/dereferenceable(320)/dereferenceable(324)/' 's/nonnull align 16/nonnull align 32/' \
; RUN:     's/i32 0, i32 5}/i32 0, i32 4}/' 's/\(%u.load = .*\)/\1, !noundef !0/' \
; RUN:     's/\(%u.load = .*\)align 4/\1align 8/' 's/\(%out.load = .*\)/\1, !nonnull !0/' \
; RUN:     's/segment, i64 48$/segment, i64 40/'; do \
; RUN:   sed "$edit" %t.ll > %t.broken.ll; \
; RUN:   %{exits} 3 validate --timeout 1 %s %t.broken.ll || exit 1; \
; RUN: done

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) align 8 %out, i8 %byte, i16 noundef %short, i1 %bit,
    <3 x i32> %three, half %half, ptr addrspace(4) byref(i64) align 16 %ref, i32 %unused,
    i32 range(i32 0, 5) %u) "target-cpu"="gfx900" {
  %referenced = load i64, ptr addrspace(4) %ref
  call void @use(ptr addrspace(1) %out, i8 %byte, i16 %short, i1 %bit, <3 x i32> %three, half %half,
                 i64 %referenced, i32 %u)
  ret void
}

declare void @use(ptr addrspace(1), i8, i16, i1, <3 x i32>, half, i64, i32)
