// same_function() ignores names and nothing else, and lower_function() names what it refuses.
#include "core/llvm/module.h"
#include "core/lower/lower.h"
#include "core/support/error.h"
#include "tests/support/test.h"

#include <string.h>

static const char original[] =
    "target datalayout = \"e\"\n"
    "%pair = type { i8, i32 }\n"
    "@table = constant [2 x i8] [i8 1, i8 2], align 2\n"
    "declare i32 @callee(ptr) nounwind\n"
    "define i32 @f(ptr noundef %p, i32 %a, <2 x float> %v) {\n"
    "start:\n"
    "  %local = alloca %pair, align 4\n"
    "  %field = getelementptr inbounds %pair, ptr %p, i64 0, i32 1\n"
    "  %loaded = load i32, ptr %field, align 4, !range !0\n"
    "  %sum = add nsw i32 %loaded, %a\n"
    "  %less = icmp slt i32 %sum, 3\n"
    "  %mixed = shufflevector <2 x float> %v, <2 x float> %v, <2 x i32> <i32 0, i32 3>\n"
    "  %square = fmul nnan <2 x float> %mixed, %mixed\n"
    "  %old = atomicrmw add ptr %p, i32 1 syncscope(\"agent\") acquire\n"
    "  %whole = insertvalue { i32, i32 } poison, i32 %a, 0\n"
    "  %called = call range(i32 0, 9) i32 @callee(ptr nonnull getelementptr (i8, ptr @table, i64 "
    "1))\n"
    "  switch i32 %a, label %left [ i32 5, label %right ]\n"
    "left:\n"
    "  br i1 %less, label %left, label %join, !llvm.loop !1\n"
    "right:\n"
    "  br label %join\n"
    "join:\n"
    "  %result = phi i32 [ 1, %left ], [ 2, %right ]\n"
    "  ret i32 %result\n"
    "}\n"
    "!0 = !{i32 0, i32 100}\n"
    "!1 = distinct !{!1, !2}\n"
    "!2 = !{!\"llvm.loop.mustprogress\"}\n";

static LLVMValueRef parse_function(LLVMContextRef context, const char *text) {
    g_autoptr(GError) error = NULL;
    LLVMModuleRef module = module_parse(context, text, strlen(text), "test", &error);
    assert_no_error(error);
    return LLVMGetNamedFunction(module, "f");
}

static bool is_same_after(const char *from, const char *to) {
    g_autoptr(GString) changed = g_string_new(original);
    assert_true(g_string_replace(changed, from, to, 0) > 0);
    LLVMContextRef context = LLVMContextCreate();
    LLVMValueRef a = parse_function(context, original), b = parse_function(context, changed->str);
    bool same = same_function(a, b);
    assert_int_equal(same, same_function(b, a));
    LLVMContextDispose(context);
    return same;
}

TEST(names_do_not_matter) {
    assert_true(is_same_after("%sum", "%total"));
    assert_true(is_same_after("right", "other"));
    assert_true(is_same_after("%pair", "%couple"));
}

TEST(everything_else_does) {
    static const char *const edits[][2] = {
        {"\"e\"", "\"E\""},
        {"{ i8, i32 }", "<{ i8, i32 }>"},
        {"i8 2]", "i8 3]"},
        {"= constant", "= global"},
        {"align 2", "align 1"},
        {"nounwind", ""},
        {"ptr noundef", "ptr"},
        {"%pair, align 4", "%pair, align 8"},
        {"inbounds", ""},
        {"load i32", "load volatile i32"},
        {"i32 100", "i32 99"},
        {"nsw", "nuw"},
        {"%loaded, %a", "%a, %loaded"},
        {"slt", "ult"},
        {"i32 3>", "i32 2>"},
        {"nnan", "ninf"},
        {"atomicrmw add", "atomicrmw sub"},
        {"agent", "workgroup"},
        {"acquire", "release"},
        {"%a, 0", "%a, 1"},
        {"0, 9", "0, 8"},
        {"= call", "= tail call"},
        {"nonnull", ""},
        {"i64 1)", "i64 2)"},
        {"getelementptr (", "getelementptr nuw ("},
        {"i32 5", "i32 6"},
        {"mustprogress", "unroll.disable"},
        {"1, %left ], [ 2, %right", "1, %right ], [ 2, %left"},
        {"@callee", "@other"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
        if (is_same_after(edits[i][0], edits[i][1]))
            fail_msg("`%s` is taken for `%s`", edits[i][1], edits[i][0]);
}

TEST(what_has_no_model_is_named) {
    static const char *const cases[][2] = {
        {"%x = zext i8 1 to i257", "the type i257, at `%x = zext i8 1 to i257` in block %0 of @f"},
        {"%x = fpext float 1.0 to fp128", "the type fp128"},
        {"%x = va_arg ptr null, i8", "this kind of instruction, at `%x = va_arg"},
        {"call void @f() [ \"deopt\"() ]", "the operand bundle \"deopt\""},
        {"call void @f() returns_twice", "an attribute of the callee"},
        {"%x = alloca <vscale x 1 x i8>", "a type without a fixed size"},
        {"%x = getelementptr [2 x <vscale x 1 x i8>], ptr null, i64 1",
         "a type without a fixed size"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("define void @f() {\n%s\nret void\n}", cases[i][0]);
        g_autoptr(GError) error = NULL;
        g_autoptr(WaveInterface) interface = wave_interface_new();
        LLVMContextRef context = LLVMContextCreate();
        assert_null(lower_function(interface, parse_function(context, text),
                                   &(LowerOptions){.wave_size = 1}, &error));
        assert_int_equal(error->code, ERROR_UNSUPPORTED);
        if (!strstr(error->message, cases[i][1]))
            fail_msg("%s", error->message);
        LLVMContextDispose(context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_do_not_matter),
        cmocka_unit_test(everything_else_does),
        cmocka_unit_test(what_has_no_model_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
