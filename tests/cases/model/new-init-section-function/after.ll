target triple = "x86_64-unknown-linux-gnu"
define void @boom() section ".init" { call void @llvm.trap()
unreachable }
define i32 @f() { ret i32 0 }
