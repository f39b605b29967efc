target triple = "x86_64-unknown-linux-gnu"
declare void @g() define void @f(ptr %p, i64 %n)  { call void @g() ret void }
