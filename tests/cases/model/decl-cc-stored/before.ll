target triple = "x86_64-unknown-linux-gnu"
@t = global ptr @g
declare  void @g()
define void @f() { ret void }
