target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
e:
store i32 1,ptr @G
%n=call ptr @_Znwm(i64 4)
ret ptr %n
}

@G = global i32 0
declare ptr @_Znwm(i64)
