target triple = "amdgcn-amd-amdhsa"
define void @f() "amdgpu-no-dispatch-ptr" { %d = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
ret void }
