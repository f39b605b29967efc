target triple = "x86_64-unknown-linux-gnu"
declare void @free(ptr nofree)
define void @f(ptr %p) { call void @free(ptr %p)
ret void }
