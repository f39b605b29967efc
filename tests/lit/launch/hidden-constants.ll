; The factors overflow together once the compiler learns that they are constants.
; RUN: opt -S -O3 %s -o %t.ll
; RUN: %{exits} 3 validate --steps execute --timeout 600 %s %t.ll > %t
; RUN: FileCheck %s --implicit-check-not=wrong < %t
; CHECK-COUNT-5: unknown

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @copied(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %p = alloca [2 x half], addrspace(5)
  %q = alloca [2 x half], addrspace(5)
  %second = getelementptr half, ptr addrspace(5) %p, i32 1
  store half 300.0, ptr addrspace(5) %p
  store half %x, ptr addrspace(5) %second
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %q, ptr addrspace(5) %p, i32 4, i1 false)
  %k = load half, ptr addrspace(5) %q
  %a = fmul fast half %x, %k
  %r = fmul fast half %a, %k
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @packed(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %pair = insertelement <2 x half> splat (half 300.0), half %x, i32 1
  %word = bitcast <2 x half> %pair to i32
  %low = trunc i32 %word to i16
  %k = bitcast i16 %low to half
  %a = fmul fast half %x, %k
  %r = fmul fast half %a, %k
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @equal_integer(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %k = sitofp i32 %n to half
  %c = icmp eq i32 %n, 300
  br i1 %c, label %then, label %else
else:
  ret void
then:
  %a = fmul fast half %x, %k
  %r = fmul fast half %a, %k
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @equal_float(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %k = load half, ptr addrspace(1) %in
  %c = fcmp oeq half %k, 300.0
  br i1 %c, label %then, label %else
else:
  ret void
then:
  %a = fmul fast half %x, %k
  %r = fmul fast half %a, %k
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @narrowed_argument(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, float %f) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %k = fptrunc float %f to half
  %c = fcmp oeq float %f, 300.0
  br i1 %c, label %then, label %else
else:
  ret void
then:
  %a = fmul fast half %x, %k
  %r = fmul fast half %a, %k
  store half %r, ptr addrspace(1) %to
  ret void
}
