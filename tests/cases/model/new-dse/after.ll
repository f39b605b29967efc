target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
e:

%n=call ptr @_Znwm(i64 4)
store i32 2,ptr @G
ret ptr %n
}

@G = global i32 0
declare ptr @_Znwm(i64)
