target datalayout = "e-Fi32"
target triple = "x86_64-unknown-linux-gnu"

declare void @g()

define i64 @f() {
  ret i64 0
}
