target triple = "x86_64-unknown-linux-gnu"
define ptr @f(ptr %p) {
e:
%d=load i32,ptr %p
%n=call ptr @_Znwm(i64 4)
store i32 %d,ptr %n
ret ptr %n
}

declare ptr @_Znwm(i64)
