; Where poison is made, how far it spreads, and when it is undefined.
; RUN: %S/Inputs/pairs %s %t

define i8 @src.wrong.flag_added(i8 %a, i8 %b) {
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt.wrong.flag_added(i8 %a, i8 %b) {
  %r = add nsw i8 %a, %b
  ret i8 %r
}

define i8 @src.right.flag_dropped(i8 %a, i8 %b) {
  %r = shl nuw i8 %a, %b
  ret i8 %r
}
define i8 @tgt.right.flag_dropped(i8 %a, i8 %b) {
  %r = shl i8 %a, %b
  ret i8 %r
}

define i1 @src.right.overflow_assumed_away(i32 %a) {
  %n = add nsw i32 %a, 1
  %r = icmp sgt i32 %n, %a
  ret i1 %r
}
define i1 @tgt.right.overflow_assumed_away(i32 %a) {
  ret i1 true
}

define i1 @src.wrong.select_becomes_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt.wrong.select_becomes_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @src.right.select_becomes_and_of_noundef(i1 %a, i1 noundef %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt.right.select_becomes_and_of_noundef(i1 %a, i1 noundef %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i8 @src.wrong.select_becomes_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt.wrong.select_becomes_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @src.right.select_becomes_frozen_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt.right.select_becomes_frozen_branch(i1 %c) {
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @src.wrong.division_speculated(i8 noundef %a, i8 noundef %b) {
  %z = icmp eq i8 %b, 0
  br i1 %z, label %no, label %yes
yes:
  %q = sdiv i8 %a, %b
  ret i8 %q
no:
  ret i8 0
}
define i8 @tgt.wrong.division_speculated(i8 noundef %a, i8 noundef %b) {
  %z = icmp eq i8 %b, 0
  %q = sdiv i8 %a, %b
  %r = select i1 %z, i8 0, i8 %q
  ret i8 %r
}

define i8 @src.wrong.bitcast_spreads_poison(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
define i8 @tgt.wrong.bitcast_spreads_poison(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

define i8 @src.right.bitcast_splits_poison(i16 %w) {
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt.right.bitcast_splits_poison(i16 %w) {
  %v = bitcast i16 %w to <2 x i8>
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

define <2 x i8> @src.wrong.shuffle_mask_poison(<2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @tgt.wrong.shuffle_mask_poison(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define i1 @src.right.wrapping_range(i8 range(i8 -2, 2) %a) {
  %n = add i8 %a, 2
  %r = icmp ult i8 %n, 4
  ret i1 %r
}
define i1 @tgt.right.wrapping_range(i8 range(i8 -2, 2) %a) {
  ret i1 true
}

define i1 @src.wrong.wrapping_range_misread(i8 range(i8 -2, 2) %a) {
  %r = icmp ult i8 %a, 2
  ret i1 %r
}
define i1 @tgt.wrong.wrapping_range_misread(i8 range(i8 -2, 2) %a) {
  ret i1 true
}

define i128 @src.right.wide_constant(i128 %a) {
  %r = and i128 %a, -18446744073709551616
  ret i128 %r
}
define i128 @tgt.right.wide_constant(i128 %a) {
  %h = lshr i128 %a, 64
  %r = shl i128 %h, 64
  ret i128 %r
}

define i8 @src.wrong.noundef_result_added(i8 %a) {
  ret i8 %a
}
define noundef i8 @tgt.wrong.noundef_result_added(i8 %a) {
  ret i8 %a
}
