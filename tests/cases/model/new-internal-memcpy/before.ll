target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, ptr %q, i64 %n) { call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
ret void }
