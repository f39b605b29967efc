; A wave's reduction runs before llc makes a loop of it, so the pass that does so can be blamed.
; REQUIRES: llvm-22
; RUN: %{exits} 1 validate %{root}/crashes/llc-wave-reduce-clobbers-scc/before.ll --llc-args -mcpu=gfx906 | \
; RUN:   FileCheck %s --check-prefix=BLAME
; BLAME: @f: wrong after finalize-isel:

; RUN: llc -mcpu=gfx900 %s -stop-after=amdgpu-isel -o %t.mir
; RUN: %{exits} 3 validate %s %t.mir --steps execute | FileCheck %s
; RUN: llc -mcpu=gfx1100 -global-isel %s -stop-after=irtranslator -o %t.generic.mir
; RUN: %{exits} 3 validate %s %t.generic.mir --steps execute | FileCheck %s
; CHECK: @f: unknown: no proof was tried
; RUN: sed s/REDUCE_MAX_PSEUDO_I/REDUCE_UMAX_PSEUDO_U/ %t.mir > %t.broken.mir
; RUN: %{exits} 1 validate %s %t.broken.mir --steps execute

target triple = "amdgcn-amd-amdhsa"

define i64 @f(i32 %x, i64 %y) {
  %greatest = call i32 @llvm.amdgcn.wave.reduce.max.i32(i32 %x, i32 0)
  %sum = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %y, i32 0)
  %wide = zext i32 %greatest to i64
  %both = xor i64 %wide, %sum
  ret i64 %both
}
