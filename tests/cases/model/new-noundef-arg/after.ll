target triple = "x86_64-unknown-linux-gnu"
define ptr @f(i32 noundef %x) {
e:
%n=call ptr @_Znwm(i64 4)
%d=udiv i32 1,%x
store i32 %d,ptr %n
ret ptr %n
}

declare ptr @_Znwm(i64)
