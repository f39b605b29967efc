; In a dump, the SGPR of an inreg argument is a guess. That does not move the blame to a late pass.
; REQUIRES: llvm-22
; RUN: %{exits} 1 validate %s --llc-args "-mcpu=gfx1030 -global-isel" | FileCheck %s
; CHECK: @f: wrong after instruction-select:

target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %unused, i1 inreg %flag) {
  %picked = select i1 %flag, i16 1, i16 0
  %frozen = freeze i1 %flag
  %one = zext i16 %picked to i32
  %other = zext i1 %frozen to i32
  %difference = xor i32 %one, %other
  ret i32 %difference
}
