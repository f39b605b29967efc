target triple = "x86_64-unknown-linux-gnu"
@g = external global i8, !absolute_symbol !0 define i64 @f(){ %a = ptrtoint ptr @g to i64 %r = lshr i64 %a, 8 ret i64 %r } !0 = !{i64 0, i64 256}
