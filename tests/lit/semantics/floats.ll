; NaNs, signed zeros, fast-math flags and denormal modes.
; RUN: %S/Inputs/pairs %s %t

define half @src.wrong.plus_zero_dropped(half %a) {
  %r = fadd half %a, 0.0
  ret half %r
}
define half @tgt.wrong.plus_zero_dropped(half %a) {
  ret half %a
}

define half @src.right.minus_zero_dropped(half %a) {
  %r = fadd half %a, -0.0
  ret half %r
}
define half @tgt.right.minus_zero_dropped(half %a) {
  ret half %a
}

define half @src.right.plus_zero_dropped_under_nsz(half %a) {
  %r = fadd nsz half %a, 0.0
  ret half %r
}
define half @tgt.right.plus_zero_dropped_under_nsz(half %a) {
  ret half %a
}

define half @src.wrong.arithmetic_introduced(half %a) {
  ret half %a
}
define half @tgt.wrong.arithmetic_introduced(half %a) {
  %r = fmul half %a, 1.0
  ret half %r
}

define float @src.right.operands_swapped(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}
define float @tgt.right.operands_swapped(float %a, float %b) {
  %r = fmul float %b, %a
  ret float %r
}

define half @src.right.subtraction_becomes_fneg(half %a) {
  %r = fsub half -0.0, %a
  ret half %r
}
define half @tgt.right.subtraction_becomes_fneg(half %a) {
  %r = fneg half %a
  ret half %r
}

define float @src.wrong.nnan_added(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}
define float @tgt.wrong.nnan_added(float %a, float %b) {
  %r = fdiv nnan float %a, %b
  ret float %r
}

define float @src.wrong.reassociated(float %a, float %b, float %c) {
  %x = fadd float %a, %b
  %r = fadd float %x, %c
  ret float %r
}
define float @tgt.wrong.reassociated(float %a, float %b, float %c) {
  %x = fadd float %b, %c
  %r = fadd float %a, %x
  ret float %r
}

define half @src.safe.reassociated_with_leave(half %a, half %b, half %c) {
  %x = fadd reassoc nsz ninf half %a, %b
  %r = fadd reassoc nsz ninf half %x, %c
  ret half %r
}
define half @tgt.safe.reassociated_with_leave(half %a, half %b, half %c) {
  %x = fadd reassoc nsz ninf half %b, %c
  %r = fadd reassoc nsz ninf half %a, %x
  ret half %r
}

define half @src.open.leave_invented(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}
define half @tgt.open.leave_invented(half %a, half %b) {
  %r = fadd reassoc half %a, %b
  ret half %r
}

define half @src.right.fmuladd_fused(half %a, half %b, half %c) {
  %r = call half @llvm.fmuladd(half %a, half %b, half %c)
  ret half %r
}
define half @tgt.right.fmuladd_fused(half %a, half %b, half %c) {
  %r = call half @llvm.fma(half %a, half %b, half %c)
  ret half %r
}

define half @src.wrong.fma_unfused(half %a, half %b, half %c) {
  %r = call half @llvm.fma(half %a, half %b, half %c)
  ret half %r
}
define half @tgt.wrong.fma_unfused(half %a, half %b, half %c) {
  %r = call half @llvm.fmuladd(half %a, half %b, half %c)
  ret half %r
}

define float @src.wrong.minimum_becomes_minimumnum(float %a, float %b) {
  %r = call float @llvm.minimum(float %a, float %b)
  ret float %r
}
define float @tgt.wrong.minimum_becomes_minimumnum(float %a, float %b) {
  %r = call float @llvm.minimumnum(float %a, float %b)
  ret float %r
}

define i1 @src.wrong.zero_test_under_flushing(float %a) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
define i1 @tgt.wrong.zero_test_under_flushing(float %a) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass(float %a, i32 96)
  ret i1 %r
}

define i1 @src.right.zero_test_with_denormals(float %a) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
define i1 @tgt.right.zero_test_with_denormals(float %a) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass(float %a, i32 240)
  ret i1 %r
}

define bfloat @src.right.bfloat_rounds_to_even() {
  %r = fptrunc float 0x3FF0300000000000 to bfloat
  ret bfloat %r
}
define bfloat @tgt.right.bfloat_rounds_to_even() {
  ret bfloat 0xR3F82
}

define float @src.open.sine_folded() {
  %r = call float @llvm.sin(float 0.0)
  ret float %r
}
define float @tgt.open.sine_folded() {
  ret float 0.0
}
