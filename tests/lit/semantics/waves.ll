; Which lanes meet, and what the cross-lane operations give them.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"
declare void @together() convergent
declare i32 @shuffle(i32) convergent memory(none) nounwind willreturn speculatable

define i64 @src.wrong.ballot_hoisted(i1 noundef %c) #0 {
  br i1 %c, label %in, label %out
in:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %m
out:
  ret i64 0
}
define i64 @tgt.wrong.ballot_hoisted(i1 noundef %c) #0 {
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %r = select i1 %c, i64 %m, i64 0
  ret i64 %r
}

define i64 @src.right.ballot_hoisted_over_uniform_branch(i1 inreg noundef %c) #0 {
  br i1 %c, label %in, label %out
in:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %m
out:
  ret i64 0
}
define i64 @tgt.right.ballot_hoisted_over_uniform_branch(i1 inreg noundef %c) #0 {
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %r = select i1 %c, i64 %m, i64 0
  ret i64 %r
}

define i32 @src.right.first_lane_of_uniform(i32 inreg noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %a)
  ret i32 %r
}
define i32 @tgt.right.first_lane_of_uniform(i32 inreg noundef %a) #0 {
  ret i32 %a
}

define i32 @src.wrong.first_lane_of_divergent(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %a)
  ret i32 %r
}
define i32 @tgt.wrong.first_lane_of_divergent(i32 noundef %a) #0 {
  ret i32 %a
}

define void @src.wrong.opaque_call_merged(i1 noundef %c) #0 {
  br i1 %c, label %a, label %b
a:
  call void @together()
  ret void
b:
  call void @together()
  ret void
}
define void @tgt.wrong.opaque_call_merged(i1 noundef %c) #0 {
  call void @together()
  ret void
}

define i64 @src.wrong.sunk_out_of_divergent_loop(i32 noundef range(i32 1, 4) %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %m
}
define i64 @tgt.wrong.sunk_out_of_divergent_loop(i32 noundef range(i32 1, 4) %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %m
}

define i64 @src.open.waterfall_body_leaves_its_loop(i32 noundef range(i32 0, 3) %v) #0 {
entry:
  br label %loop
loop:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %v)
  %mine = icmp eq i32 %first, %v
  br i1 %mine, label %body, label %latch
body:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %latch
latch:
  %r = phi i64 [ %m, %body ], [ 0, %loop ]
  br i1 %mine, label %exit, label %loop
exit:
  ret i64 %r
}
define i64 @tgt.open.waterfall_body_leaves_its_loop(i32 noundef range(i32 0, 3) %v) #0 {
entry:
  br label %loop
loop:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %v)
  %mine = icmp eq i32 %first, %v
  br i1 %mine, label %body, label %loop
body:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %m
}

define i32 @src.right.swizzle_is_dpp(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 1055)
  ret i32 %r
}
define i32 @tgt.right.swizzle_is_dpp(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 177, i32 15, i32 15, i1 true)
  ret i32 %r
}

define i32 @src.wrong.row_shift_reversed(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 257, i32 15, i32 15, i1 true)
  ret i32 %r
}
define i32 @tgt.wrong.row_shift_reversed(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 273, i32 15, i32 15, i1 true)
  ret i32 %r
}

define i32 @src.right.bpermute_of_own_lane(i32 noundef %a) #0 {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %at = shl i32 %lane, 2
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %at, i32 %a)
  ret i32 %r
}
define i32 @tgt.right.bpermute_of_own_lane(i32 noundef %a) #0 {
  ret i32 %a
}

define i32 @src.wrong.sum_is_not_maximum(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.wave.reduce.add(i32 %a, i32 0)
  ret i32 %r
}
define i32 @tgt.wrong.sum_is_not_maximum(i32 noundef %a) #0 {
  %r = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %a, i32 0)
  ret i32 %r
}

define i32 @src.right.branch_annotated(i1 noundef %c) #0 {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}
define i32 @tgt.right.branch_annotated(i1 noundef %c) #0 {
entry:
  %if = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %c)
  %taken = extractvalue { i1, i64 } %if, 0
  %saved = extractvalue { i1, i64 } %if, 1
  br i1 %taken, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  call void @llvm.amdgcn.end.cf.i64(i64 %saved)
  ret i32 %r
}

define i32 @src.right.id_is_bounded() #0 "amdgpu-flat-work-group-size"="1,256" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = and i32 %id, 255
  ret i32 %r
}
define i32 @tgt.right.id_is_bounded() #0 "amdgpu-flat-work-group-size"="1,256" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define i32 @src.right.unused_id_declared() #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}
define i32 @tgt.right.unused_id_declared() #0 "amdgpu-no-workitem-id-y" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define i32 @src.open.used_id_denied() #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}
define i32 @tgt.open.used_id_denied() #0 "amdgpu-no-workitem-id-x" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define i8 @src.right.spaces_are_disjoint(ptr addrspace(1) %p, ptr addrspace(3) %q) #0 {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  %r = load i8, ptr addrspace(1) %p
  ret i8 %r
}
define i8 @tgt.right.spaces_are_disjoint(ptr addrspace(1) %p, ptr addrspace(3) %q) #0 {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}

define i8 @src.wrong.flat_reaches_lds(ptr addrspace(3) %q) #0 {
  %p = addrspacecast ptr addrspace(3) %q to ptr
  store i8 1, ptr %p
  store i8 2, ptr addrspace(3) %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.flat_reaches_lds(ptr addrspace(3) %q) #0 {
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}

define void @src.wrong.store_crosses_barrier(ptr addrspace(3) %p) #0 {
  store i8 1, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier()
  ret void
}
define void @tgt.wrong.store_crosses_barrier(ptr addrspace(3) %p) #0 {
  call void @llvm.amdgcn.s.barrier()
  store i8 1, ptr addrspace(3) %p
  ret void
}

; Lanes that use the result keep their argument, but it may come from any lane's.
define i32 @src.wrong.argument_of_another_lane(i32 noundef %a) convergent {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  %agrees = icmp eq i32 %a, %first
  %x = call i32 @shuffle(i32 %a)
  %r = select i1 %agrees, i32 %x, i32 0
  ret i32 %r
}
define i32 @tgt.wrong.argument_of_another_lane(i32 noundef %a) convergent {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  %agrees = icmp eq i32 %a, %first
  %x = call i32 @shuffle(i32 %first)
  %r = select i1 %agrees, i32 %x, i32 0
  ret i32 %r
}

attributes #0 = { convergent "target-cpu"="gfx900" }
