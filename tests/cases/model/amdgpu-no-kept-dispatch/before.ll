target triple = "amdgcn-amd-amdhsa"
define void @f() "amdgpu-no-dispatch-ptr" {
ret void }
