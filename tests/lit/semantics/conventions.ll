; A call of an intrinsic in another convention may stay, but may not be added.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"

define i32 @src.right.kept(i32 %x, i32 %y, i1 noundef %c) #0 {
  %z = add i32 %x, 0
  %r = call fastcc i32 @llvm.umax.i32(i32 %z, i32 %y)
  ret i32 %r
}
define i32 @tgt.right.kept(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call fastcc i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @src.unproved.kept_with_another_operand(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call fastcc i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %r
}
define i32 @tgt.unproved.kept_with_another_operand(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call fastcc i32 @llvm.umax.i32(i32 1, i32 %y)
  ret i32 %r
}

define i32 @src.open.added(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %r
}
define i32 @tgt.open.added(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call fastcc i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @src.open.hoisted(i32 %x, i32 %y, i1 noundef %c) #0 {
  br i1 %c, label %in, label %out
in:
  %r = call fastcc i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %r
out:
  ret i32 0
}
define i32 @tgt.open.hoisted(i32 %x, i32 %y, i1 noundef %c) #0 {
  %r = call fastcc i32 @llvm.umax.i32(i32 %x, i32 %y)
  br i1 %c, label %in, label %out
in:
  ret i32 %r
out:
  ret i32 0
}

attributes #0 = { "target-cpu"="gfx942" }
