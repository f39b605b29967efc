; Where the source's !amdgpu.noclobber is false, llc is not at fault for a stale value.
; RUN: %{exits} 3 validate %s --llc-args -mcpu=gfx942 --steps execute --timeout 600

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %a
  %v = load i32, ptr addrspace(1) %b, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %out
  ret void
}
