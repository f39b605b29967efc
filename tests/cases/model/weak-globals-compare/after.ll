target triple = "x86_64-unknown-linux-gnu"
@a = weak global i32 0 @b = global i32 0 define i1 @f(){ ret i1 false }
