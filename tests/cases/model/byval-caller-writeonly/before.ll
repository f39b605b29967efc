target triple = "x86_64-unknown-linux-gnu"
declare void @h(ptr byval(i32)) memory(inaccessiblemem: readwrite) define void @f(ptr  %a){ call void @h(ptr byval(i32) %a) ret void }
