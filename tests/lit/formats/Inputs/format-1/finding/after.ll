
define i32 @average(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %mean = lshr i32 %sum, 1
  ret i32 %mean
}
