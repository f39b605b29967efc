target triple = "x86_64-unknown-linux-gnu"
define ptr @f() {
e:
%x=call ptr @malloc(i64 4) memory(argmem: readwrite)
ret ptr %x
}

declare ptr @malloc(i64)
