target triple = "x86_64-unknown-linux-gnu"
@g = external global i8, !absolute_symbol !0 define i32 @f(){ %a = ptrtoint ptr @g to i64 %b = lshr i64 %a, 32 %r = trunc i64 %b to i32 ret i32 %r } !0 = !{i64 0, i64 4294967296}
