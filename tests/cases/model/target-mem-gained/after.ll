target triple = "x86_64-unknown-linux-gnu"
declare void @g() define void @f(ptr %p, i64 %n) memory(readwrite, target_mem0: none, target_mem1: none) { call void @g() ret void }
