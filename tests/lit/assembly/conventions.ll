; Arguments and results are found where each convention puts them, so no function here is wrong or
; unsupported, and each is really run.

; DEFINE: %{check} = check() { llc -mtriple=$1 $2 %t.ll -o %t.s && \
; DEFINE:   (validate %t.ll %t.s --steps execute || true) | FileCheck %s --check-prefix $3 \
; DEFINE:   --implicit-check-not wrong --implicit-check-not unsupported; } && check

; RUN: sed '/^; Kernels/,$d' %s > %t.ll
; RUN: %{check} amdgcn-amd-amdpal '-mcpu=gfx900 -O2' SHADERS
; RUN: %{check} amdgcn-amd-amdpal '-mcpu=gfx1030 -O0' SHADERS
; RUN: %{check} amdgcn-mesa-mesa3d '-mcpu=gfx906 -O0' SHADERS
; RUN: %{check} amdgcn-- '-mcpu=gfx1201 -O2 -asm-verbose=0' SHADERS
; RUN: sed -n '/^; Kernels/,$p' %s > %t.ll
; RUN: %{check} amdgcn-amd-amdhsa '-mcpu=gfx900 -O2' KERNELS
; RUN: %{check} amdgcn-amd-amdhsa '-mcpu=gfx90a -O0' KERNELS
; RUN: %{check} amdgcn-amd-amdhsa '-mcpu=gfx1100 -O0' KERNELS
; RUN: %{check} amdgcn-amd-amdhsa '-mcpu=gfx1201 -O2' KERNELS

; RUN: sed -n '/^; Kernels of any system/,$p' %s > %t.ll
; RUN: %{check} amdgcn-- '-mcpu=gfx900 -O0' ANY
; RUN: %{check} amdgcn-- '-mcpu=gfx1100 -asm-verbose=0' ANY
; RUN: %{check} amdgcn-amd-amdpal '-mcpu=gfx1030 -O0' ANY
; RUN: %{check} amdgcn-mesa-mesa3d '-mcpu=gfx90a -O2' ANY

; SHADERS-COUNT-8: unknown: no proof was tried
; KERNELS-COUNT-12: unknown: no proof was tried
; ANY-COUNT-2: unknown: no proof was tried

; %dies is used in the IR, but not after llc has folded it away.
define amdgpu_ps float @dropped(i32 inreg %u, i32 %unused, i32 %dies, <2 x i32> %pair, i32 %last) {
  %zero = and i32 %dies, 0
  %high = extractelement <2 x i32> %pair, i32 1
  %a = sub i32 %high, %last
  %b = add i32 %a, %zero
  %c = xor i32 %b, %u
  %r = bitcast i32 %c to float
  ret float %r
}

; With none of the first seven inputs in use, v0 and v1 hold an interpolant.
define amdgpu_ps float @late(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, float %h) {
  ret float %h
}

define amdgpu_cs { i32, half, i32, <2 x half> } @mixed(i64 inreg %u, half %h, <2 x half> %v) {
  %low = trunc i64 %u to i32
  %top = lshr i64 %u, 32
  %high = trunc i64 %top to i32
  %a = insertvalue { i32, half, i32, <2 x half> } poison, i32 %high, 0
  %b = insertvalue { i32, half, i32, <2 x half> } %a, half %h, 1
  %c = insertvalue { i32, half, i32, <2 x half> } %b, i32 %low, 2
  %d = insertvalue { i32, half, i32, <2 x half> } %c, <2 x half> %v, 3
  ret { i32, half, i32, <2 x half> } %d
}

define amdgpu_cs float @scratch(i32 inreg %u, i32 %index, float %x, float %y) {
  %array = alloca [128 x float], addrspace(5)
  %i = and i32 %index, 127
  %cell = getelementptr float, ptr addrspace(5) %array, i32 %i
  store float %x, ptr addrspace(5) %array
  store float %y, ptr addrspace(5) %cell
  %r = load float, ptr addrspace(5) %array
  ret float %r
}

define amdgpu_vs float @vertex(i16 %a, i1 zeroext %b) {
  %wide = zext i16 %a to i32
  %pick = select i1 %b, i32 %wide, i32 5
  %r = bitcast i32 %pick to float
  ret float %r
}

@shared = internal addrspace(3) global [64 x float] poison

define amdgpu_cs float @local(i32 %index, float %x) {
  %i = and i32 %index, 63
  %cell = getelementptr float, ptr addrspace(3) @shared, i32 %i
  store volatile float %x, ptr addrspace(3) %cell
  %r = load volatile float, ptr addrspace(3) %cell
  ret float %r
}

define amdgpu_gs float @geometry(i32 inreg %u, float %x) {
  %slot = alloca float, addrspace(5)
  store volatile float %x, ptr addrspace(5) %slot
  %y = load volatile float, ptr addrspace(5) %slot
  %z = bitcast i32 %u to float
  %r = fsub float %y, %z
  ret float %r
}

; The result reaches into registers that are otherwise callee-saved.
define amdgpu_gfx <41 x i32> @graphics(i32 inreg %u, <31 x i32> %unused, i32 %last) {
  %d = sub i32 %last, %u
  %r = insertelement <41 x i32> zeroinitializer, i32 %d, i32 40
  ret <41 x i32> %r
}

; Kernels and functions

@table = internal addrspace(4) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
@counts = external addrspace(1) global [1024 x i32]

define amdgpu_kernel void @packed(i8 %a, i1 %b, <3 x i16> %c, { i8, i64 } %d, ptr addrspace(1) align 8 %out) {
  %c2 = extractelement <3 x i16> %c, i32 2
  %d1 = extractvalue { i8, i64 } %d, 1
  %wide = sext i8 %a to i16
  %pick = select i1 %b, i16 %wide, i16 %c2
  %long = zext i16 %pick to i64
  %sum = add i64 %long, %d1
  store i64 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @ids() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %i = and i32 %y, 3
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %value = load i32, ptr addrspace(4) %entry
  %sum = add i32 %value, %z
  %own = getelementptr i32, ptr addrspace(1) @counts, i32 %x
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @implicit(i32 %a, ptr addrspace(1) align 4 %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 4
  %blocks = load i32, ptr addrspace(4) %field
  %sum = add i32 %blocks, %a
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @by_reference(i32 %index, ptr addrspace(4) byref([6 x i32]) align 16 %array, ptr addrspace(1) align 4 %out) {
  %i = and i32 %index, 3
  %cell = getelementptr i32, ptr addrspace(4) %array, i32 %i
  %value = load i32, ptr addrspace(4) %cell
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; llc moves this array to LDS.
define amdgpu_kernel void @promoted(i32 %a) "amdgpu-flat-work-group-size"="1,64" {
  %array = alloca [5 x { i16, i32 }], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %x, 3
  %cell = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i16 7, ptr addrspace(5) %array
  store i32 %a, ptr addrspace(5) %cell
  %value = load i8, ptr addrspace(5) %array
  %own = getelementptr i32, ptr addrspace(1) @counts, i32 %x
  store i8 %value, ptr addrspace(1) %own
  ret void
}

; With whole waves in each row of the group, llc may take the lane's number from its id.
define amdgpu_kernel void @rows() !reqd_work_group_size !{i32 128, i32 2, i32 1} {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %own = getelementptr i32, ptr addrspace(1) @counts, i32 %lane
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define i32 @on_the_stack(<30 x i32> %v, i64 %split, i16 signext %last) {
  %a = extractelement <30 x i32> %v, i32 29
  %top = lshr i64 %split, 20
  %b = trunc i64 %top to i32
  %c = sext i16 %last to i32
  %d = sub i32 %a, %b
  %r = xor i32 %d, %c
  ret i32 %r
}

define { i1, <3 x i8>, i48 } @narrow(i1 %a, <3 x i8> %b, i48 %c) {
  %flipped = shufflevector <3 x i8> %b, <3 x i8> poison, <3 x i32> <i32 2, i32 0, i32 1>
  %shifted = ashr i48 %c, 5
  %x = insertvalue { i1, <3 x i8>, i48 } poison, i1 %a, 0
  %y = insertvalue { i1, <3 x i8>, i48 } %x, <3 x i8> %flipped, 1
  %z = insertvalue { i1, <3 x i8>, i48 } %y, i48 %shifted, 2
  ret { i1, <3 x i8>, i48 } %z
}

define i32 @callers_memory(ptr addrspace(5) align 4 %private, ptr addrspace(3) align 8 %lds, i32 %x) {
  %old = atomicrmw umax ptr addrspace(3) %lds, i32 %x monotonic
  %pair = cmpxchg ptr addrspace(3) %lds, i32 %x, i32 %old monotonic monotonic
  %value = load i32, ptr addrspace(5) %private
  store i32 %old, ptr addrspace(5) %private
  ret i32 %value
}

define i32 @referenced(ptr addrspace(5) byref([4 x i32]) align 4 %array) {
  %cell = getelementptr i32, ptr addrspace(5) %array, i32 2
  %r = load i32, ptr addrspace(5) %cell
  ret i32 %r
}

; Kernels of any system

define amdgpu_kernel void @odd_bytes(i8 %a, ptr addrspace(4) byref([5 x i8]) align 1 %bytes, i16 %b, ptr addrspace(1) align 4 %out) {
  %cell = getelementptr i8, ptr addrspace(4) %bytes, i32 1
  %value = load i32, ptr addrspace(4) %cell, align 1
  %wide = zext i16 %b to i32
  %sum = add i32 %value, %wide
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @started(ptr addrspace(1) align 4 %out, i32 %a) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %sum = add i32 %a, %group
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %sum, ptr addrspace(1) %own
  ret void
}
