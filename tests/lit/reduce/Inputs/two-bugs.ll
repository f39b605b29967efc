define i32 @f(i32 %given, i1 %c, i1 %d, i32 %b) {
entry:
  %a = freeze i32 %given
  br i1 %c, label %join, label %other
other:
  br i1 %d, label %leave, label %join
leave:
  %product = mul i32 %b, %b
  %less = sub i32 %product, 7
  ret i32 %less
join:
  %x = phi i32 [ %a, %entry ], [ undef, %other ]
  %shifted = ashr i32 %x, 3
  %sum = add i32 %shifted, 5
  %mixed = xor i32 %sum, 77
  ret i32 %mixed
}
