target triple = "x86_64-unknown-linux-gnu"
declare void @e(ptr)
define internal void @a() { ret void }
define void @f() { call void @e(ptr @a)
ret void }
