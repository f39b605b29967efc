target triple = "x86_64-unknown-linux-gnu"
define void @g(ptr dereferenceable(4) %p) {
store i32 0, ptr %p
ret void }
define void @f(ptr %p) { call void @g(ptr %p) memory(argmem: write)
ret void }
