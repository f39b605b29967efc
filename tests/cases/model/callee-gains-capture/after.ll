target triple = "x86_64-unknown-linux-gnu"
@G = global ptr null
define void @g(ptr %p) { store ptr %p, ptr @G
ret void }
define void @f(ptr %p) { call void @g(ptr captures(none) %p)
ret void }
