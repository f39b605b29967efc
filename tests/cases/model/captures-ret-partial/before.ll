target triple = "x86_64-unknown-linux-gnu"
declare ptr @g(ptr captures(ret: provenance)) define void @f(ptr %p){ %r = call ptr @g(ptr %p) store i8 0, ptr %r ret void }
