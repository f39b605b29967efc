target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %p) {
%m=call ptr @malloc(i64 8)
%a=call i32 @rd(ptr null)
store i32 %a,ptr %p
ret ptr %m
}
declare ptr @malloc(i64)
declare i32 @rd(ptr) memory(read) nounwind willreturn
