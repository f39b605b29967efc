target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@l = internal addrspace(3) global [1025 x i32] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %g, i32 %n) #0 {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
  %0 = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  %1 = call i32 @llvm.amdgcn.mbcnt.lo(i32 %0, i32 0)
  %2 = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  br label %ComputeLoop

3:                                                ; preds = %ComputeEnd
  %4 = atomicrmw add ptr addrspace(1) %g, i32 %12 monotonic, align 4
  br label %5

5:                                                ; preds = %ComputeEnd, %3
  %6 = phi i32 [ poison, %ComputeEnd ], [ %4, %3 ]
  %7 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %6)
  %8 = add i32 %7, %11
  store i32 %8, ptr addrspace(1) %ot, align 4
  ret void

ComputeLoop:                                      ; preds = %ComputeLoop, %e
  %Accumulator = phi i32 [ 0, %e ], [ %12, %ComputeLoop ]
  %OldValuePhi = phi i32 [ poison, %e ], [ %11, %ComputeLoop ]
  %ActiveBits = phi i32 [ %2, %e ], [ %15, %ComputeLoop ]
  %9 = call i32 @llvm.cttz.i32(i32 %ActiveBits, i1 true)
  %10 = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 %9)
  %11 = call i32 @llvm.amdgcn.writelane.i32(i32 %Accumulator, i32 %9, i32 %OldValuePhi)
  %12 = add i32 %Accumulator, %10
  %13 = shl i32 1, %9
  %14 = xor i32 %13, -1
  %15 = and i32 %ActiveBits, %14
  %16 = icmp eq i32 %15, 0
  br i1 %16, label %ComputeEnd, label %ComputeLoop

ComputeEnd:                                       ; preds = %ComputeLoop
  %17 = icmp eq i32 %1, 0
  br i1 %17, label %3, label %5
}

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

declare i32 @llvm.amdgcn.ballot.i32(i1) #2

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #3

declare i32 @llvm.cttz.i32(i32, i1 immarg) #1

declare i32 @llvm.amdgcn.readlane.i32(i32, i32) #4

declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32) #4

declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2

attributes #0 = { "target-cpu"="gfx1100" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #4 = { convergent nocallback nofree nounwind willreturn memory(none) }
