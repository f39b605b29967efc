target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %x) "amdgpu-no-workitem-id-y" { %i = call i32 @llvm.amdgcn.workitem.id.y()
%z = lshr i32 %i, 16
%r = add i32 %x, %z
ret i32 %r }
