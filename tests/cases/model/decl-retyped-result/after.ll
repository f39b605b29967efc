target triple = "x86_64-unknown-linux-gnu"
declare float @g() define i32 @f(){ %y = call float @g() %r = bitcast float %y to i32 ret i32 %r }
