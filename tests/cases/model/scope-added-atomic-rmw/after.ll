target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p, ptr %q) {
e:
%o=atomicrmw add ptr %q, i32 1 monotonic, !noalias !2
%v=load i32, ptr %p, !alias.scope !2
ret i32 %v
}

!0=distinct !{!0}
!1=distinct !{!1,!0}
!2=!{!1}
