; x * 2 becomes x << 1, and gains a flag that it may not have.
define i8 @src(i8 noundef %x) {
  %y = mul nsw i8 %x, 2
  ret i8 %y
}

define i8 @tgt(i8 noundef %x) {
  %y = shl nuw i8 %x, 1
  ret i8 %y
}
