target triple = "x86_64-unknown-linux-gnu"
$c = comdat any
define linkonce_odr void @c() comdat { ret void }
@g = internal global i32 0
define ptr @f() { ret ptr @g }
