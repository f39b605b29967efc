target triple = "amdgcn-amd-amdhsa"
define i32 @g(i32 inreg noundef %x)  {
ret i32 %x }
define i32 @f(i32 inreg noundef %x) { %r = call i32 @g(i32 inreg %x)
ret i32 %r }
