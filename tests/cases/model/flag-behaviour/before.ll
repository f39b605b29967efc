target triple = "x86_64-unknown-linux-gnu"
define void @f() { ret void }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
