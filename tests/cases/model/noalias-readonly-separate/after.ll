target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias noundef %p){call void @llvm.assume(i1 true) ["separate_storage"(ptr %p,ptr @G)]
ret void}
@G=global i32 0
