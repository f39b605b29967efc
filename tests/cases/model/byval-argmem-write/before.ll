target triple = "x86_64-unknown-linux-gnu"
declare void @h(ptr byval(i32), ptr) memory(argmem: write) nounwind define void @f(i32 %x, ptr %q){ %a = alloca i32 store i32 %x, ptr %a call void @h(ptr byval(i32) %a, ptr %q) ret void }
