; MLIR defines its dynamic LDS with size zero. Accesses to it run, so they hide no change.
; RUN: sed 's/store i32 %v/store i32 7/' %s > %t.bad.ll
; RUN: %{exits} 3 validate %s %t.bad.ll | grep 'may take @shared to be empty'
; RUN: sed 's/store i32 %v/store i32 %id/' %s > %t.good.ll
; RUN: validate %s %t.good.ll | grep 'proved: for every'
; RUN: %{exits} 3 validate --steps execute %s --llc-args -mcpu=gfx942 | grep '100% of the source'

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [0 x i8] undef, align 16

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %rests = icmp eq i32 %id, 0
  br i1 %rests, label %done, label %work
work:
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %id, ptr addrspace(3) %own
  %v = load i32, ptr addrspace(3) %own
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to
  br label %done
done:
  ret void
}
