; atomic-expand updates the word around a byte. By LangRef that word must lie in the object, and
; where it does, a changed atomic still has no proof.
; RUN: %{exits} 1 validate %s --passes atomic-expand --mcpu gfx942 --timeout 5 | FileCheck %s
; CHECK: @byte: wrong after atomic-expand: the target has undefined behaviour: {{.*}} out of bounds
; CHECK: @byte_of_a_word: unknown

target triple = "amdgcn-amd-amdhsa"

define i8 @byte(ptr addrspace(1) %a, i8 %x) {
  %old = atomicrmw add ptr addrspace(1) %a, i8 %x monotonic, align 4
  ret i8 %old
}

define i8 @byte_of_a_word(ptr addrspace(1) dereferenceable(4) %a, i8 %x) {
  %old = atomicrmw add ptr addrspace(1) %a, i8 %x monotonic, align 4
  ret i8 %old
}
