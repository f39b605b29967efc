target triple = "x86_64-unknown-linux-gnu"
declare void @g() memory(inaccessiblemem: readwrite) define void @f(){ call void @g() ret void }
