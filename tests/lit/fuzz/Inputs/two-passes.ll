define i32 @f(i32 noundef %a0, i1 %a1, ptr dereferenceable(32) %p) {
b0:
  %v0 = mul nsw i32 %a0, %a0
  %v1 = add nuw i32 %a0, -16777216
  %v2 = mul i32 %v1, %a0
  %v3 = xor i32 %v2, 8388608
  %v4 = icmp slt i32 %v2, -8388608
  %v5 = icmp samesign slt i32 %v2, %v3
  %v6 = select i1 %v4, i1 true, i1 %v5
  br i1 %v6, label %b2, label %b3
b3:
  br label %b1
b2:
  br label %b1
b1:
  call void @use.i32(i32 %a0)
  call void @use.i32(i32 %v0)
  ret i32 %v3
}

declare void @use.i32(i32)
