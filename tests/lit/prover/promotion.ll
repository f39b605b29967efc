; What licm keeps in a register is proved only if nothing else in the loop can reach that memory.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --give-up=1.5

define void @src.proved.load_only(ptr noundef %out, ptr noundef %in, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = load i32, ptr %out
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.load_only(ptr noundef %out, ptr noundef %in, i32 noundef %n) {
entry:
  %first = load i32, ptr %out
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = phi i32 [%first, %entry], [%sum, %loop]
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.proved.both(ptr noalias noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = load i32, ptr %out
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.both(ptr noalias noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  %first = load i32, ptr %out
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = phi i32 [%first, %entry], [%sum, %loop]
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %sum, ptr %out
  ret void
}

define void @src.proved.beside_a_store(ptr noalias noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = load i32, ptr %out
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  store i8 7, ptr %in
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.beside_a_store(ptr noalias noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  %first = load i32, ptr %out
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = phi i32 [%first, %entry], [%sum, %loop]
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i8 7, ptr %in
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %sum, ptr %out
  ret void
}

define void @src.unproved.store_that_is_read(ptr noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = load i32, ptr %out
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.store_that_is_read(ptr noundef %out, ptr noundef %in, i32 noundef %n) mustprogress {
entry:
  %first = load i32, ptr %out
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = phi i32 [%first, %entry], [%sum, %loop]
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %sum, ptr %out
  ret void
}

define void @src.unproved.load_that_is_overwritten(ptr noundef %out, ptr noundef %in, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = load i32, ptr %out
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  store i8 7, ptr %in
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.load_that_is_overwritten(ptr noundef %out, ptr noundef %in, i32 noundef %n) {
entry:
  %first = load i32, ptr %out
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %old = phi i32 [%first, %entry], [%sum, %loop]
  %x = load i32, ptr %in
  %sum = add i32 %old, %x
  store i32 %sum, ptr %out
  store i8 7, ptr %in
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
