; invoke, landingpad and resume.
; RUN: %S/Inputs/pairs %s %t --timeout=30

@A = external constant ptr
@B = external constant ptr
@g = global i32 0
declare i32 @__gxx_personality_v0(...)
declare i32 @risky(i32)
declare i32 @pure(i32) memory(none) willreturn
declare void @raise() noreturn
declare void @note(i32) nounwind
declare void @keep(ptr) nounwind

define i32 @src.proved.pad_only_resumes(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt.proved.pad_only_resumes(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = call i32 @risky(i32 %x)
  ret i32 %r
}

define i32 @src.proved.call_becomes_invoke(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = call i32 @risky(i32 %x)
  ret i32 %r
}
define i32 @tgt.proved.call_becomes_invoke(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define i32 @src.wrong.cleanup_dropped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.cleanup_dropped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = call i32 @risky(i32 %x)
  ret i32 %r
}

define i32 @src.wrong.exception_swallowed(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.exception_swallowed(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i32 0
}

define i32 @src.proved.pad_is_unreachable(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
}
define i32 @tgt.proved.pad_is_unreachable(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = call i32 @risky(i32 %x) nounwind
  ret i32 %r
}

define i32 @src.wrong.call_said_not_to_unwind(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.call_said_not_to_unwind(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = call i32 @risky(i32 %x) nounwind
  ret i32 %r
}

define i32 @src.proved.gains_nounwind(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
define i32 @tgt.proved.gains_nounwind(i32 %x) nounwind personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

define i32 @src.wrong.gains_nounwind(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.gains_nounwind(i32 %x) nounwind personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}

define i32 @src.wrong.pad_of_nounwind_function(i32 %x) nounwind personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
define i32 @tgt.wrong.pad_of_nounwind_function(i32 %x) nounwind personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

define i32 @src.wrong.pad_after_noreturn(i32 %x) personality ptr @__gxx_personality_v0 {
  invoke void @raise() to label %ok unwind label %pad
ok:
  unreachable
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
define i32 @tgt.wrong.pad_after_noreturn(i32 %x) personality ptr @__gxx_personality_v0 {
  invoke void @raise() to label %ok unwind label %pad
ok:
  unreachable
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

define i32 @src.wrong.pad_after_pure_call(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @pure(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
define i32 @tgt.wrong.pad_after_pure_call(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @pure(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

define i32 @src.wrong.store_only_on_return(i32 %x) personality ptr @__gxx_personality_v0 {
  store i32 7, ptr @g
  %r = invoke i32 @pure(i32 %x) to label %ok unwind label %pad
ok:
  store i32 %x, ptr @g
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.store_only_on_return(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @pure(i32 %x) to label %ok unwind label %pad
ok:
  store i32 %x, ptr @g
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define i32 @src.proved.result_promised_only_on_return(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  %q = udiv i32 1, %r
  ret i32 %q
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
define i32 @tgt.proved.result_promised_only_on_return(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke noundef range(i32 1, 0) i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  %q = udiv i32 1, %r
  ret i32 %q
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

define i32 @src.proved.clause_repeated(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.proved.clause_repeated(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.proved.clause_after_catch_all(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A catch ptr null catch ptr @B
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.proved.clause_after_catch_all(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.wrong.clauses_swapped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A catch ptr @B
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.wrong.clauses_swapped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @B catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.wrong.other_type_tested(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.wrong.other_type_tested(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @B)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.wrong.filter_shortened(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup filter [2 x ptr] [ptr @A, ptr @B]
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp slt i32 %s, 0
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.wrong.filter_shortened(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup filter [1 x ptr] [ptr @A]
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp slt i32 %s, 0
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.open.cleanup_flag_dropped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 1)
  resume { ptr, i32 } %e
}
define i32 @tgt.open.cleanup_flag_dropped(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  call void @note(i32 1)
  resume { ptr, i32 } %e
}

define i32 @src.wrong.other_exception_resumed(i32 %x, ptr %p) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i32 @tgt.wrong.other_exception_resumed(i32 %x, ptr %p) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  %o = insertvalue { ptr, i32 } %e, ptr %p, 0
  resume { ptr, i32 } %o
}

define i32 @guarded(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}

define i32 @src.proved.inlined(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @guarded(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 2)
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.proved.inlined(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 1)
  call void @note(i32 2)
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.wrong.inlined_without_cleanup(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @guarded(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 2)
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.wrong.inlined_without_cleanup(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 2)
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}

define i32 @src.wrong.inlined_past_the_pad(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @guarded(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @note(i32 2)
  %s = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for(ptr @A)
  %is = icmp eq i32 %s, %id
  %v = zext i1 %is to i32
  ret i32 %v
}
define i32 @tgt.wrong.inlined_past_the_pad(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @risky(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %e
}

define i32 @src.safe.exception_misses_noalias_argument(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  invoke i32 @risky(i32 0) to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %x = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %p
  store i32 2, ptr %x
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt.safe.exception_misses_noalias_argument(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  invoke i32 @risky(i32 0) to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %x = extractvalue { ptr, i32 } %e, 0
  store i32 1, ptr %p
  store i32 2, ptr %x
  %v = load i32, ptr %p
  ret i32 1
}

define i1 @src.unproved.two_filters() personality ptr @__gxx_personality_v0 {
  invoke void @raise() to label %ok unwind label %pad
ok:
  ret i1 0
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @A]
  invoke void @raise() to label %ok unwind label %pad2
pad2:
  %f = landingpad { ptr, i32 } filter [1 x ptr] [ptr @B]
  %a = extractvalue { ptr, i32 } %e, 1
  %b = extractvalue { ptr, i32 } %f, 1
  %c = icmp eq i32 %a, %b
  ret i1 %c
}
define i1 @tgt.unproved.two_filters() personality ptr @__gxx_personality_v0 {
  invoke void @raise() to label %ok unwind label %pad
ok:
  ret i1 0
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @A]
  invoke void @raise() to label %ok unwind label %pad2
pad2:
  %f = landingpad { ptr, i32 } filter [1 x ptr] [ptr @B]
  %a = extractvalue { ptr, i32 } %e, 1
  %b = extractvalue { ptr, i32 } %f, 1
  %c = icmp eq i32 %a, %b
  ret i1 true
}
