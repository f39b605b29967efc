target triple = "x86_64-unknown-linux-gnu"
declare extern_weak void @g() speculatable memory(none) nounwind willreturn define void @f(){  ret void }
