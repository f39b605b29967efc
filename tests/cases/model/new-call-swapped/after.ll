target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
e:
call void @g()
%n=call ptr @_Znwm(i64 4)
ret ptr %n
}

declare void @g()
declare ptr @_Znwm(i64)
