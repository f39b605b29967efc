target triple = "x86_64-unknown-linux-gnu"
@g = external global i8, !absolute_symbol !0 define i1 @f(){ %a = ptrtoint ptr @g to i64 %r = icmp ult i64 %a, 256 ret i1 %r } !0 = !{i64 0, i64 256}
