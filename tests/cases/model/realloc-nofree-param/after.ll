target triple = "x86_64-unknown-linux-gnu"
declare ptr @realloc(ptr, i64)
define ptr @f(ptr %p) { %r = call ptr @realloc(ptr nofree %p, i64 8)
ret ptr %r }
