target triple = "x86_64-unknown-linux-gnu"
declare void @g(ptr) define void @f(ptr %ap, ...){ call void @llvm.va_start.p0(ptr %ap) tail call void @g(ptr %ap) call void @llvm.va_end.p0(ptr %ap) ret void }
