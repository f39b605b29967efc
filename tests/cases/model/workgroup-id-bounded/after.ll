target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o) "amdgpu-max-num-workgroups"="4,1,1" {
e:
%v=call i32 @llvm.amdgcn.workgroup.id.y()
store i32 0,ptr addrspace(1) %o
ret void
}

