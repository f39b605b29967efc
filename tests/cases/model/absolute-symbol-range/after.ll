target triple = "x86_64-unknown-linux-gnu"
@g = external global i8, !absolute_symbol !0 define i1 @f(){ ret i1 true } !0 = !{i64 0, i64 256}
