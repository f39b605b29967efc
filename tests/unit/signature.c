// Signatures tell bugs apart, and stay the same for one bug.
#include "fuzz/triage/signature.h"
#include "core/llvm/dialect.h"
#include "fuzz/triage/rewrite.h"
#include "fuzz/triage/traits.h"
#include "tests/support/test.h"
#include "validator/reduce/crash.h"

#include <string.h>

static void assert_key(const char *message, const char *expected) {
    g_autofree char *key = crash_key(message);
    assert_string_equal(key, expected);
}

TEST(a_crash_has_one_key_in_process_and_in_opt) {
    assert_key("opt was killed by SIGSEGV\nStack dump:\n"
               "wavecheck(+0x1234)[0x55d0]\n"
               "/lib/libLLVM.so(_ZNK4llvm5Value7getNameEv+0x4)[0x7f01]\n"
               "/lib/libLLVM.so(+0x99)[0x7f02]\n"
               "/lib/libLLVM.so(_ZN4llvm7GVNPass3runERNS_8FunctionE+0x10)[0x7f03]\n",
               "Value::getName < GVNPass::run");
    assert_key("opt was killed by SIGSEGV\nStack dump:\n"
               " #0 0x00007f llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/lib/x.so+0x1)\n"
               " #4 0x00007f llvm::Value::getName() const (/lib/x.so+0x2)\n"
               " #5 0x00007f (/lib/x.so+0x3)\n"
               " #6 0x00007f llvm::GVNPass::run(llvm::Function&) (/lib/x.so+0x4)\n",
               "Value::getName < GVNPass::run");
}

TEST(a_message_loses_its_names_and_numbers) {
    assert_key("llc failed\nLLVM ERROR: cannot select: %7:sgpr(s1) = G_PHI %1:sgpr(s1), %bb.2 (in "
               "function: f)\n",
               "cannot select: G_PHI");
    assert_key("llc failed\nLLVM ERROR: Cannot select: t41: i32 = fshl t2, t4, t9\n",
               "Cannot select: fshl");
    assert_key("'gvn' made invalid IR\ninvalid IR: Instruction does not dominate all uses!\n  %x",
               "Instruction does not dominate all uses!");
}

TEST(traits_are_sorted_into_tiers) {
    static const char PROGRAM[] = "define i32 @f(i1 %c, i32 %nsw) {\n"
                                  "  br i1 %c, label %a, label %b\n"
                                  "a:\n  br label %b\n"
                                  "b:\n  %x = udiv exact i32 %nsw, 3\n"
                                  "  %y = add i32 %x, 1\n"
                                  "  br i1 %c, label %a, label %end\n"
                                  "end:\n  ret i32 %y\n}\n";
    g_auto(Traits) traits = traits_of_program(PROGRAM, strlen(PROGRAM));
    assert_string_equal(traits.rare, "exact irreducible");
    assert_string_equal(traits.notable, "division loop");
    assert_string_equal(traits.common, "add");
    g_autofree char *chosen = traits_of_assembly(
        "f:\n\ts_waitcnt vmcnt(0)\n\tv_perm_b32 v0, v1, v2, s4\n\tv_mov_b32_e32 v1, 0\n"
        "\tv_or_b32_sdwa v0, v0, v1\n\ts_setpc_b64 s[30:31]\n");
    assert_string_equal(chosen, "sdwa v_perm");
}

TEST(more_traits_are_the_same_bug_and_fewer_are_not) {
    assert_true(signature_covers("wrong | gvn | range", "wrong | gvn | noundef range"));
    assert_true(signature_covers("wrong | * | range", "wrong | licm | range"));
    assert_false(signature_covers("wrong | gvn | range", "wrong | gvn | range undef"));
    assert_false(signature_covers("wrong | gvn | noundef range", "wrong | gvn | range"));
    assert_false(signature_covers("wrong | gvn | range", "wrong | gvn-hoist | range"));
    assert_false(signature_covers("wrong | gvn | range", "hang | gvn | range"));
    assert_false(signature_covers("crash | llc | cannot select", "crash | llc | cannot select it"));
}

TEST(a_rewrite_leaves_out_what_the_pass_kept) {
    static const char FORMAT[] = "define i8 @f(ptr %%p) {\nentry:\n  %%wide = load i128, ptr %%p\n"
                                 "  %%kept = freeze i128 %%wide\n  %s\n}\n";
    g_autofree char *before = g_strdup_printf(FORMAT, "%low = load i8, ptr %p\n  ret i8 %low");
    g_autofree char *after = g_strdup_printf(FORMAT, "%0 = trunc i128 %wide to i8\n  ret i8 %0");
    g_autofree char *rewrite = rewrite_between(before, after);
    assert_string_equal(rewrite, "load => resize");
    assert_null(rewrite_between(before, before));
    assert_null(rewrite_between(before, "v_mov_b32 v0, 0"));
}

TEST(a_dialect_has_only_older_syntax) {
    g_autoptr(GString) text = g_string_new(
        "%a = or disjoint <2 x i8> %x, splat (i8 3)\n"
        "%b = icmp samesign ult i32 %y, 0\n"
        "%c = getelementptr inbounds nuw i8, ptr %p, i64 1\n"
        "%d = call noundef range(i32 0, 4) i32 @llvm.amdgcn.readfirstlane.i32(i32 %y)\n");
    dialect_restrict(text, 16);
    assert_string_equal(text->str, "%a = or <2 x i8> %x, <i8 3, i8 3>\n"
                                   "%b = icmp ult i32 %y, 0\n"
                                   "%c = getelementptr inbounds i8, ptr %p, i64 1\n"
                                   "%d = call noundef i32 @llvm.amdgcn.readfirstlane(i32 %y)\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_has_one_key_in_process_and_in_opt),
        cmocka_unit_test(a_message_loses_its_names_and_numbers),
        cmocka_unit_test(traits_are_sorted_into_tiers),
        cmocka_unit_test(more_traits_are_the_same_bug_and_fewer_are_not),
        cmocka_unit_test(a_rewrite_leaves_out_what_the_pass_kept),
        cmocka_unit_test(a_dialect_has_only_older_syntax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
