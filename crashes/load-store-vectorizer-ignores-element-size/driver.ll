
@driver.buffer1 = global [92 x i8] zeroinitializer, align 64
@driver.buffer1.name = constant [8 x i8] c"buffer1\00"
@driver.result = global [1024 x i8] zeroinitializer, align 1024
@driver.result.name = constant [7 x i8] c"result\00"

define i32 @main() {
  store i64 u0x3, ptr getelementptr (i8, ptr @driver.buffer1, i64 80), align 1
  %result = call i32 @f(i32 2, ptr inttoptr (i64 ptrtoint (ptr getelementptr (i8, ptr getelementptr (i8, ptr @driver.buffer1, i64 64), i64 0) to i64) to ptr))
  store i32 %result, ptr @driver.result
  call void @driver.print(ptr @driver.buffer1.name, ptr getelementptr (i8, ptr @driver.buffer1, i64 64), i64 20)
  call void @driver.print(ptr @driver.result.name, ptr @driver.result, i64 1024)
  ret i32 0
}

@driver.format = constant [20 x i8] c"%s+%lld: 0x%016llx\0A\00"
declare i32 @printf(ptr, ...)

; Prints the first eight bytes, and any later eight that are not zero.
define void @driver.print(ptr %name, ptr %bytes, i64 %size) {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %latch ]
  %address = getelementptr i8, ptr %bytes, i64 %at
  %word = load i64, ptr %address, align 1
  %is.zero = icmp eq i64 %word, 0
  %is.later = icmp ne i64 %at, 0
  %skips = and i1 %is.zero, %is.later
  br i1 %skips, label %latch, label %print
print:
  call i32 (ptr, ...) @printf(ptr @driver.format, ptr %name, i64 %at, i64 %word)
  br label %latch
latch:
  %next = add i64 %at, 8
  %more = icmp slt i64 %next, %size
  br i1 %more, label %loop, label %done
done:
  ret void
}
