; What a kernel's attributes say of the launch's data.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @src.right.groups_are_whole(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 %whole, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.groups_are_whole(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 true, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.groups_may_be_partial(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 %whole, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.groups_may_be_partial(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 true, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.only_the_target_says_whole(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 %whole, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.only_the_target_says_whole(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 true, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.remainder_taken(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 %whole, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.remainder_taken(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 0
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 false, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.count_of_another_axis(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 4
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 %whole, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.count_of_another_axis(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %n.at = getelementptr i8, ptr addrspace(4) %a, i64 4
  %n = load i32, ptr addrspace(4) %n.at
  %whole = icmp ult i32 %id, %n
  %i = select i1 true, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %i
  %v = load i16, ptr addrspace(4) %p
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.right.no_remainder(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 20
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.no_remainder(ptr addrspace(1) noundef %o) #0 "uniform-work-group-size"="true" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store i16 0, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.some_remainder(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 20
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.some_remainder(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store i16 0, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.right.required_size(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 14
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.required_size(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  store i16 2, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.wrong.size_of_another_axis(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 14
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.wrong.size_of_another_axis(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  store i16 64, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.right.required_size_in_the_packet(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  %a = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 4
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.required_size_in_the_packet(ptr addrspace(1) noundef %o) #0 !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  store i16 64, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.size_not_required(ptr addrspace(1) noundef %o) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 4
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.size_not_required(ptr addrspace(1) noundef %o) #0 {
  store i16 64, ptr addrspace(1) %o
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }
