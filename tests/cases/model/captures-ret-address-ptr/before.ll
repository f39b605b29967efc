target triple = "x86_64-unknown-linux-gnu"
declare ptr @g(ptr captures(ret: address)) define ptr @f(ptr %p){ %r = call ptr @g(ptr %p) ret ptr %r }
