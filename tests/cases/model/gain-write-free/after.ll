target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) memory(write) {
call void @free(ptr %p)
ret void
}
declare void @free(ptr)
