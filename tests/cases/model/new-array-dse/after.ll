target triple = "x86_64-unknown-linux-gnu"
define ptr @f(i32 %x) {
e:
%z=zext i32 %x to i64

%n=call ptr @_Znam(i64 %z)
store i32 2,ptr @G
ret ptr %n
}

@G = global i32 0
declare ptr @_Znam(i64)
