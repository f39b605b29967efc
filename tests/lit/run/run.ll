; RUN: split-file %s %t
; RUN: wavecheck run %t/wave.ll --witness %t/two-lanes.json --trace | FileCheck %s
; CHECK:      entry: lanes 0x5
; CHECK:      %low = [true, false]
; CHECK:      arm: lanes 0x1
; CHECK-NEXT:   %mask = 1
; CHECK:      join: lanes 0x5
; CHECK:      lane 0: %x = 1, %out = buffer1
; CHECK-NEXT:   returns 1
; CHECK-NEXT:   writes buffer1: 2b 00 00 00
; CHECK-NEXT: lane 2: %x = 9, %out = buffer1+4
; CHECK-NEXT:   returns 7
; CHECK-NEXT:   writes buffer1+4: 09 01 00 00

; The assembly gives the same for the same witness.
; RUN: llc -mcpu=gfx900 %t/wave.ll -o %t/wave.s
; RUN: wavecheck run %t/wave.s --source %t/wave.ll --witness %t/two-lanes.json --trace | FileCheck %s --check-prefix=ASM
; ASM: ; line {{[0-9]+}}: v_cmp
; ASM: lane 0:
; ASM-NEXT: returns 1
; ASM: lane 2:
; ASM-NEXT: returns 7

; A saved witness gives the run that made it.
; RUN: wavecheck run %t/wave.ll --seed 5 --save-witness %t/saved.json > %t/first
; RUN: wavecheck run %t/wave.ll --witness %t/saved.json | diff - %t/first

; validate's own output serves as a witness for either side.
; RUN: %{exits} 1 validate %t/pair.ll --json > %t/found.json
; RUN: wavecheck run %t/pair.ll --function src --witness %t/found.json | FileCheck %s --check-prefix=SOURCE
; RUN: %{exits} 1 wavecheck run %t/pair.ll --function tgt --witness %t/found.json | FileCheck %s --check-prefix=TARGET
; SOURCE: %d = 0
; SOURCE-NEXT: returns 0
; TARGET: has undefined behaviour: division by zero

; RUN: %{exits} 2 wavecheck run %t/pair.ll 2>&1 | FileCheck %s --check-prefix=WHICH
; WHICH: there are 2 functions; pick one with --function
; RUN: echo '{"args": {"y": 1}}' | %{exits} 2 wavecheck run %t/wave.ll --witness - 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: witness: y: no such argument
; RUN: echo '{"args": {"x": "ten"}}' | %{exits} 2 wavecheck run %t/wave.ll --witness - 2>&1 | FileCheck %s --check-prefix=NUMBER
; NUMBER: witness: %x: expected an integer
; RUN: echo '{"format": 3}' | %{exits} 2 wavecheck run %t/wave.ll --witness - 2>&1 | FileCheck %s --check-prefix=NEWER
; RUN: echo '{"format": 3, "functions": [{"witness": {}}]}' | %{exits} 2 wavecheck run %t/wave.ll --witness - 2>&1 | FileCheck %s --check-prefix=NEWER
; NEWER: a newer wavecheck
; RUN: %{exits} 2 wavecheck run %t/wave.ll --mcpu gfx1
; RUN: wavecheck run %t/pair.ll --function @src

;--- wave.ll
target triple = "amdgcn-amd-amdhsa"
define i64 @f(i32 %x, ptr addrspace(1) %out) convergent {
entry:
  %old = load i32, ptr addrspace(1) %out
  %new = add i32 %old, %x
  store i32 %new, ptr addrspace(1) %out
  %low = icmp ult i32 %x, 5
  br i1 %low, label %arm, label %join
arm:
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %join
join:
  %r = phi i64 [ %mask, %arm ], [ 7, %entry ]
  ret i64 %r
}

;--- two-lanes.json
{"exec": "0x5",
 "args": {"x": [1, 0, 9], "out": [{"buffer": "data"}, null, {"buffer": "data", "offset": 4}]},
 "buffers": {"data": {"size": 8, "memory": [{"offset": 0, "bytes": "2a00000000010000"}]}}}

;--- pair.ll
define i8 @src(i8 %d) {
  ret i8 %d
}
define i8 @tgt(i8 %d) {
  %q = udiv i8 1, %d
  ret i8 %d
}
