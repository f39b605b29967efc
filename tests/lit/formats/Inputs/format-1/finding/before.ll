
define i32 @average(i32 %a, i32 %b) {
  %both = and i32 %a, %b
  %either = xor i32 %a, %b
  %half = lshr i32 %either, 1
  %mean = add i32 %both, %half
  ret i32 %mean
}
