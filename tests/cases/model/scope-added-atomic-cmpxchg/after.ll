target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p, ptr %q) {
e:
%o=cmpxchg ptr %q, i32 0, i32 1 monotonic monotonic, !noalias !2
%v=load i32, ptr %p, !alias.scope !2
ret i32 %v
}

!0=distinct !{!0}
!1=distinct !{!1,!0}
!2=!{!1}
