; The timeout holds inside the solver, and is never `bounded`: here it would have to factor.
; RUN: %{exits} 3 validate %s --timeout 0.5 | FileCheck %s
; CHECK: @src: unknown

define i1 @src(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %found = icmp eq i128 %product, 64219088593242767260105410843411971051
  ret i1 %found
}

define i1 @tgt(i64 %a, i64 %b) {
  ret i1 false
}
