; Bytes in memory and elements in a bitcast, highest first.
; RUN: %S/Inputs/pairs %s %t

target datalayout = "E-p:32:32"

define i8 @src.right.first_byte(i16 %a) {
  %p = alloca i16
  store i16 %a, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.first_byte(i16 %a) {
  %h = lshr i16 %a, 8
  %r = trunc i16 %h to i8
  ret i8 %r
}

define i8 @src.wrong.first_element(i16 %a) {
  %v = bitcast i16 %a to <2 x i8>
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
define i8 @tgt.wrong.first_element(i16 %a) {
  %r = trunc i16 %a to i8
  ret i8 %r
}

define ptr @src.right.index_wraps_with_pointer(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4294967297
  ret ptr %r
}
define ptr @tgt.right.index_wraps_with_pointer(ptr %p) {
  %r = getelementptr i8, ptr %p, i32 1
  ret ptr %r
}
