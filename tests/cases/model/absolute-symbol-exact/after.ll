target triple = "x86_64-unknown-linux-gnu"
@g = external global i8, !absolute_symbol !0 define i32 @f(){ ret i32 0 } !0 = !{i64 0, i64 4294967296}
