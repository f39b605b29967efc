; Both arms load and add, with different flags.
target triple = "x86_64-unknown-linux-gnu"

define i32 @diamond(i32 %x, ptr %p) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %then, label %else
then:
  %a = load i32, ptr %p, align 4
  %a.sum = add nsw i32 %a, %x
  br label %join
else:
  %b = load i32, ptr %p, align 4
  %b.sum = add i32 %b, %x
  store i32 %b.sum, ptr %p, align 4
  br label %join
join:
  %sum = phi i32 [ %a.sum, %then ], [ %b.sum, %else ]
  ret i32 %sum
}
