; A difference beside padding names the byte, since the word around it is undef on both sides.
; RUN: sed 's/i8 1, 0/i8 2, 0/' %s > %t.ll
; RUN: %{exits} 1 validate --steps execute %s %t.ll | grep 'i8 %out.0. is 1 in the source, 2 in'

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out) {
  call void @llvm.amdgcn.s.barrier()
  %pair = insertvalue { i8, double } zeroinitializer, i8 1, 0
  store { i8, double } %pair, ptr addrspace(1) %out
  ret void
}
