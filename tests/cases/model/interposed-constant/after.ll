target triple = "x86_64-unknown-linux-gnu"
@c = constant i32 5 define i32 @f(){ ret i32 5 } !llvm.module.flags = !{!0} !0 = !{i32 1, !"SemanticInterposition", i32 1}
