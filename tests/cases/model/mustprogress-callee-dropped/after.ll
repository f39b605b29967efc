target triple = "x86_64-unknown-linux-gnu"
declare void @g() memory(none) nounwind mustprogress
define void @f() mustprogress {
ret void }
