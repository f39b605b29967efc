; An access is in bounds if accesses on both sides of it are, with no solver.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms

define i64 @src.proved.merged(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 4
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
define i64 @tgt.proved.merged(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 0
  %w = load i64, ptr %b, align 1
  %x = load i32, ptr %a, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @src.proved.in_the_gap(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 16
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
define i64 @tgt.proved.in_the_gap(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 6
  %w = load i64, ptr %b, align 1
  %x = load i32, ptr %a, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @src.unproved.past_the_end(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 4
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
define i64 @tgt.unproved.past_the_end(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 1
  %w = load i64, ptr %b, align 1
  %x = load i32, ptr %a, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @src.unproved.before_the_start(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 4
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
define i64 @tgt.unproved.before_the_start(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 -1
  %w = load i32, ptr %b, align 1
  %x = load i32, ptr %a, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @src.unproved.too_wide(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 4
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
define i64 @tgt.unproved.too_wide(ptr noundef %p, i64 noundef %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i8, ptr %a, i64 0
  %w = load i128, ptr %b, align 1
  %x = load i32, ptr %a, align 1
  %r = zext i32 %x to i64
  ret i64 %r
}
