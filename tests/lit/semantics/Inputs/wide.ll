define i1 @src.proved.memory(ptr %p, i256 %x) {
  store i256 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 31
  %b = load i8, ptr %q
  %r = icmp slt i8 %b, 0
  ret i1 %r
}
define i1 @tgt.proved.memory(ptr %p, i256 %x) {
  store i256 %x, ptr %p
  %r = icmp slt i256 %x, 0
  ret i1 %r
}

define i64 @src.wrong.load_widened(ptr dereferenceable(32) %p) {
  %r = load i64, ptr %p, align 1
  ret i64 %r
}
define i64 @tgt.wrong.load_widened(ptr dereferenceable(32) %p) {
  %w = load i256, ptr %p, align 1
  %r = trunc i256 %w to i64
  ret i64 %r
}

define i192 @src.proved.poison_is_whole(i192 %x) {
  ret i192 %x
}
define i192 @tgt.proved.poison_is_whole(i192 %x) {
  %r = add i192 %x, 0
  ret i192 %r
}

define i96 @src.proved.bitcast(<2 x i96> %v) {
  %w = bitcast <2 x i96> %v to i192
  %s = lshr i192 %w, 96
  %r = trunc i192 %s to i96
  ret i96 %r
}
define i96 @tgt.proved.bitcast(<2 x i96> %v) {
  %r = extractelement <2 x i96> %v, i32 1
  ret i96 %r
}

define i256 @src.proved.negation(i256 %x) {
  %n = xor i256 %x, -1
  %r = add i256 %n, 1
  ret i256 %r
}
define i256 @tgt.proved.negation(i256 %x) {
  %r = sub i256 0, %x
  ret i256 %r
}

define i256 @src.wrong.carry_lost(i128 %x, i128 %y) {
  %a = zext i128 %x to i256
  %b = zext i128 %y to i256
  %r = add i256 %a, %b
  ret i256 %r
}
define i256 @tgt.wrong.carry_lost(i128 %x, i128 %y) {
  %s = add i128 %x, %y
  %r = zext i128 %s to i256
  ret i256 %r
}
