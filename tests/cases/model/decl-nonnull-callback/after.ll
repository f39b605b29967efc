target triple = "x86_64-unknown-linux-gnu"
declare void @g(ptr nonnull noundef)
declare void @run(ptr)
define void @f() { call void @run(ptr @g)
ret void }
