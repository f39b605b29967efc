target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %x) "amdgpu-no-workitem-id-y" {
ret i32 %x }
