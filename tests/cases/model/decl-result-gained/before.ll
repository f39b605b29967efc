target triple = "x86_64-unknown-linux-gnu"
declare void @g() define void @f(){ call void @g() ret void }
