target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o,i32 noundef %x) {
e:

store i32 %x,ptr addrspace(1) %o
ret void
}

