target triple = "x86_64-unknown-linux-gnu"
define ptr @f(i32 %x) {
e:
%d=udiv i32 1,%x
%n=call ptr @_Znwm(i64 4)
store i32 %d,ptr %n
ret ptr %n
}

declare ptr @_Znwm(i64)
