target triple = "x86_64-unknown-linux-gnu"
$c = comdat any
define linkonce_odr void @c() comdat { ret void }
declare void @e()
define internal void @g() comdat($c) { call void @e()
ret void }
define void @f() { call void @g()
ret void }
