; The Attributor drops a store to LDS that nothing loads, and folds a load that nothing stores to.
; RUN: opt -S -passes=attributor %s -o %t.ll
; RUN: %{exits} 3 validate %s %t.ll
; RUN: sed 's/amdgpu_kernel //' %s > %t.function.ll
; RUN: opt -S -passes=attributor %t.function.ll | %{exits} 3 validate %t.function.ll -

; No LDS outlives a kernel, whatever its linkage.
; RUN: sed 's/internal \(.*\) poison/external \1/' %s > %t.external.ll
; RUN: sed '/store i32 %n/d' %t.external.ll | %{exits} 3 validate %t.external.ll -

; A store that is loaded still counts.
; RUN: sed 's/store i32 7/store i32 8/' %s | %{exits} 1 validate %s -

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [3 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, i32 %m) norecurse {
entry:
  store i32 %n, ptr addrspace(3) @shared
  %second = getelementptr i8, ptr addrspace(3) @shared, i32 4
  %is.small = icmp ult i32 %m, 5
  br i1 %is.small, label %small, label %large
small:
  store i32 %m, ptr addrspace(3) %second
  br label %done
large:
  store i32 7, ptr addrspace(3) %second
  br label %done
done:
  %v = load i32, ptr addrspace(3) %second
  store i32 %v, ptr addrspace(1) %out
  %third = getelementptr i8, ptr addrspace(3) @shared, i32 8
  %unset = load i32, ptr addrspace(3) %third
  %next = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i32 %unset, ptr addrspace(1) %next
  ret void
}
