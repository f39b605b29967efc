target triple = "x86_64-unknown-linux-gnu"
target datalayout = "e-Fi32" declare void @g() define i64 @f(){ %a = ptrtoint ptr @g to i64 %r = and i64 %a, 3 ret i64 %r }
