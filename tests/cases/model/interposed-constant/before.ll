target triple = "x86_64-unknown-linux-gnu"
@c = constant i32 5 define i32 @f(){ %r = load i32, ptr @c ret i32 %r } !llvm.module.flags = !{!0} !0 = !{i32 1, !"SemanticInterposition", i32 1}
