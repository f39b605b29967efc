target triple = "amdgcn-amd-amdhsa"
define i32 @g(i32 inreg noundef %x) convergent { %y = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
ret i32 %y }
define i32 @f(i32 inreg noundef %x) { %r = call i32 @g(i32 inreg %x)
ret i32 %r }
