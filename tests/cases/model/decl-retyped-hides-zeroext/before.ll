target triple = "x86_64-unknown-linux-gnu"
declare void @g(i8 zeroext) define void @f(){ call void @g(i8 1) ret void }
