target triple="x86_64-unknown-linux-gnu"
define void @f(ptr %p, ptr %q) {
call void @llvm.memset.p0.i64(ptr %p,i8 0,i64 4096,i1 0)
ret void
}


