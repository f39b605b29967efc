target triple = "x86_64-unknown-linux-gnu"
declare void @free(ptr)
define void @f(ptr %p) { store i32 1, ptr %p, !alias.scope !2
call void @free(ptr %p)
ret void }
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
