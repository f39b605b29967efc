; A select of a division and a call, on a loaded condition.
target triple = "x86_64-unknown-linux-gnu"

declare i32 @fallback(i32)

define i32 @ratio(ptr %limit, i32 %x, i32 %y) {
entry:
  %loaded = load i32, ptr %limit, align 4
  %small = icmp ult i32 %x, %loaded
  %divisor = or i32 %y, 1
  %quotient = udiv i32 %x, %divisor
  %other = call i32 @fallback(i32 %y)
  %result = select i1 %small, i32 %quotient, i32 %other
  ret i32 %result
}
