define ptr @f(ptr %a0) {
entry:
  %v0 = load ptr, ptr %a0, align 4
  %v1 = load i32, ptr %a0, align 1
  %v2 = icmp slt i32 0, %v1
  br i1 %v2, label %b2, label %b1

b1:
  ret ptr null

b2:
  %v3 = phi ptr [ %v0, %entry ]
  ret ptr null
}
