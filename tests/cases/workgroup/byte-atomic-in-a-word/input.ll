target triple = "amdgcn-amd-amdhsa"
@l = internal addrspace(3) global [1025 x i32] poison, align 16
@m = protected addrspace(1) global i8 0
define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %g, i32 %n)  {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %u = xor i32 %t, 1
  %lt = getelementptr i32, ptr addrspace(3) @l, i32 %t
  %lu = getelementptr i32, ptr addrspace(3) @l, i32 %u
  %ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
  %gt = getelementptr i32, ptr addrspace(1) %g, i32 %t
  %gu = getelementptr i32, ptr addrspace(1) %g, i32 %u
  %z = icmp eq i32 %t, 0
  %v = atomicrmw add ptr addrspace(1) @m, i8 1 monotonic
  ret void
}
