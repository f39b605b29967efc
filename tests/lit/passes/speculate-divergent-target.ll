; RUN: wavecheck opt --passes 'wc-speculate<only-if-divergent-target>' %s | FileCheck %s --check-prefix=STAYS
; RUN: wavecheck opt --passes 'wc-speculate<no-only-if-divergent-target>' %s | FileCheck %s --check-prefix=HOISTED
; RUN: sed 's/x86_64-unknown-linux-gnu/amdgcn-amd-amdhsa/' %s | \
; RUN:   wavecheck opt --passes 'wc-speculate<only-if-divergent-target>' - | FileCheck %s --check-prefix=HOISTED
; RUN: sed 's/x86_64-unknown-linux-gnu/nvptx64-nvidia-cuda/' %s | \
; RUN:   wavecheck opt --passes 'wc-speculate<only-if-divergent-target>' - | FileCheck %s --check-prefix=HOISTED

; STAYS:        arm:
; STAYS-NEXT:   %a = add
; HOISTED:      entry:
; HOISTED-NEXT: %a = add
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %arm ], [ 0, %entry ]
  ret i32 %r
}
