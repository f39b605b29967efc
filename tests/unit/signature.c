// What findings are told apart by: crashes, signatures and rewrites.
#include "fuzz/triage/signature.h"
#include "core/llvm/dialect.h"
#include "core/support/json.h"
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

TEST(a_signature_matches_only_itself) {
    assert_true(signature_matches("wrong | * | range", "wrong | licm | range"));
    assert_false(signature_matches("wrong | gvn | range", "wrong | gvn | noundef range"));
    assert_false(signature_matches("wrong | gvn | range", "wrong | gvn-hoist | range"));
    assert_false(signature_matches("wrong | gvn | range", "hang | gvn | range"));
}

static void assert_rewrite(Outline before, Outline after, const char *expected) {
    g_auto(Rewrite) rewrite = rewrite_between(&before, &after);
    g_autoptr(json_t) json = rewrite_to_json(&rewrite, false);
    char *text = json_dumps(json, JSON_COMPACT);
    assert_string_equal(g_strdelimit(text, "\"", '\''), expected);
    free(text);
    outline_clear(&before);
    outline_clear(&after);
}

static Outline two_blocks(const char *first, const char *second) {
    g_autofree char *text =
        g_strdup_printf("define i1 @f(i8 %%a) {\nentry:\n  %s\n  br label %%next\n"
                        "next:\n  %s\n  ret i1 %%r\n}\n",
                        first, second);
    return outline_of_ir(text);
}

TEST(a_rewrite_leaves_out_what_the_pass_kept) {
    static const char SHIFT[] = "%s = ashr i8 %a, 1", SIGN[] = "%r = icmp slt i8 %s, 0";
    assert_rewrite(two_blocks(SHIFT, SIGN), two_blocks(SHIFT, SIGN), "{}");
    assert_rewrite(two_blocks(SHIFT, SIGN),
                   two_blocks("%t = lshr i8 %a, 1", "%r = icmp slt i8 %t, 0"),
                   "{'removed':['ashr'],'added':['lshr']}");
    assert_rewrite(two_blocks(SHIFT, SIGN), two_blocks(SHIFT, "%r = icmp sle i8 %s, 0"),
                   "{'removed':['icmp slt'],'added':['icmp sle']}");
    assert_rewrite(two_blocks(SHIFT, SIGN), two_blocks("%s = ashr exact i8 %a, 1", SIGN),
                   "{'changed':['ashr'],'how':['+exact']}");
    assert_rewrite(two_blocks(SHIFT, SIGN), two_blocks("%s = ashr i8 %a, 2", SIGN),
                   "{'changed':['ashr'],'how':['constant']}");
    assert_rewrite(two_blocks(SHIFT, SIGN), two_blocks("%s = ashr i8 1, %a", SIGN),
                   "{'changed':['ashr'],'how':['order']}");
    assert_rewrite(two_blocks(SHIFT, SIGN),
                   two_blocks("", "%s = ashr i8 %a, 1\n%r = icmp slt i8 %s, 0"),
                   "{'moved':['ashr']}");
    assert_rewrite(outline_of_assembly("f:\n\tv_max_i32_e32 v0, v0, v1 ; a\n\ts_endpgm\n"),
                   outline_of_assembly("f:\n\tv_max_u32_e64 v0, v0, v1\n\ts_endpgm ; b\n"),
                   "{'removed':['v_max_i32'],'added':['v_max_u32']}");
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
        cmocka_unit_test(a_signature_matches_only_itself),
        cmocka_unit_test(a_rewrite_leaves_out_what_the_pass_kept),
        cmocka_unit_test(a_dialect_has_only_older_syntax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
