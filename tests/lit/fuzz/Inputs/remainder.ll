define i32 @fine(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @culprit(i32 %x) {
  %y = srem i32 %x, %x
  ret i32 %y
}

define i32 @also_fine(i32 %x) {
  ret i32 %x
}
