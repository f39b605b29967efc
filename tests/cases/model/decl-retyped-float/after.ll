target triple = "x86_64-unknown-linux-gnu"
declare void @g(float) define void @f(i32 %x){ %y = bitcast i32 %x to float call void @g(float %y) ret void }
