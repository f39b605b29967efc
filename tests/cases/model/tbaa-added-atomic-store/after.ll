target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p, ptr %q) {
e:
store atomic i32 1, ptr %q monotonic, align 4, !tbaa !4
%v=load i32, ptr %p, !tbaa !3
ret i32 %v
}

!0=!{!"r"}
!1=!{!"int",!0,i64 0}
!2=!{!"float",!0,i64 0}
!3=!{!1,!1,i64 0}
!4=!{!2,!2,i64 0}
!5=!{!1,!1,i64 0,i64 1}
