target triple = "amdgcn-amd-amdhsa"
define i32 @g()  { %i = call i32 @llvm.amdgcn.workitem.id.y()
%z = lshr i32 %i, 16
ret i32 %z }
define amdgpu_kernel void @f(ptr addrspace(1) %p) "amdgpu-no-workitem-id-y" { %r = call i32 @g()
store i32 %r, ptr addrspace(1) %p
ret void }
