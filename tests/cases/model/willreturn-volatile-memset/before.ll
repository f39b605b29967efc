target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p) { call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
ret void }
