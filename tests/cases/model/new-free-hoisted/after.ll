target triple = "x86_64-unknown-linux-gnu"
define ptr @f(ptr %p) {
e:
call void @_ZdlPv(ptr %p)
%n=call ptr @_Znwm(i64 4)
ret ptr %n
}

declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
