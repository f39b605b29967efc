target triple = "x86_64-unknown-linux-gnu"

define ptr @f() memory(write) {
%m=call ptr @malloc(i64 8)
ret ptr %m
}
declare ptr @malloc(i64)
