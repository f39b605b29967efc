target triple = "x86_64-unknown-linux-gnu"
declare void @g() memory(target_mem0: readwrite) define void @f(){ call void @g() ret void }
