target triple = "x86_64-unknown-linux-gnu"
define void @g() memory(none) nounwind willreturn { ret void } define void @f(){  ret void } !llvm.module.flags = !{!0} !0 = !{i32 1, !"SemanticInterposition", i32 1}
