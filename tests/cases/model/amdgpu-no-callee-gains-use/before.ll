target triple = "amdgcn-amd-amdhsa"
define i32 @g() "amdgpu-no-workitem-id-y" {
ret i32 0 }
define amdgpu_kernel void @f(ptr addrspace(1) %p) "amdgpu-no-workitem-id-y" { %r = call i32 @g()
store i32 %r, ptr addrspace(1) %p
ret void }
