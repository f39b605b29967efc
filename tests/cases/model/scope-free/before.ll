target triple = "x86_64-unknown-linux-gnu"
declare void @free(ptr)
define i32 @f(ptr %p) { %v = load i32, ptr %p, !alias.scope !2
call void @free(ptr %p)
ret i32 %v }
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
