target triple = "x86_64-unknown-linux-gnu"
declare ptr @g(ptr captures(none)) define ptr @f(ptr %p){ %r = call ptr @g(ptr %p) ret ptr %r }
