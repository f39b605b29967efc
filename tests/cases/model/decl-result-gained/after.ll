target triple = "x86_64-unknown-linux-gnu"
declare {i64,i64,i64,i64,i64} @g() define void @f(){ call {i64,i64,i64,i64,i64} @g() ret void }
