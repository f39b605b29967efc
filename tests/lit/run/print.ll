; RUN: wavecheck run %s --print | FileCheck %s
; CHECK: program f, wave size 1
; CHECK: b0:
; CHECK: [[A:r[0-9]+]]:32 = input %a{{$}}
; CHECK: :32 = udiv 0x64, [[A]]
; CHECK: branch
; CHECK: ; keep
; CHECK: store {{.*}} [data, 4 bytes, region 0, alias class 0]
; CHECK: call @g {{.*}} [event, reads everything, writes everything, may halt, may unwind]
; CHECK: return {

declare void @g(i32)

define i32 @f(i32 noundef %a, ptr %p, i1 %c) {
  %q = udiv i32 100, %a
  br i1 %c, label %keep, label %done
keep:
  store i32 %q, ptr %p
  call void @g(i32 %q)
  br label %done
done:
  ret i32 %q
}
