target triple = "amdgcn-amd-amdhsa"

define i32 @double(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define i32 @"grün & blau"(i32 %x) {
  %y = xor i32 %x, 5
  ret i32 %y
}
