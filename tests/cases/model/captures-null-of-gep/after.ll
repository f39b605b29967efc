target triple = "x86_64-unknown-linux-gnu"
 define i1 @f(ptr captures(address_is_null) %p, ptr %q){ %g = getelementptr i8, ptr %p, i64 -4096 %c = icmp eq ptr %g, null ret i1 %c }
