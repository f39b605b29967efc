#include "core/llvm/edit.h"
#include "core/llvm/module.h"
#include "core/support/rng.h"
#include "tests/support/test.h"

#include <string.h>

static const char looping[] = "define i32 @f(i32 %n, i1 %c, ptr %p) {\n"
                              "entry:\n"
                              "  %a = add i32 %n, 1\n"
                              "  switch i32 %n, label %loop [i32 1, label %out\n"
                              "                              i32 2, label %out\n"
                              "                              i32 3, label %arm]\n"
                              "arm:\n"
                              "  %b = mul i32 %a, 3\n"
                              "  store i32 %b, ptr %p\n"
                              "  br label %loop\n"
                              "loop:\n"
                              "  %i = phi i32 [ 0, %entry ], [ %b, %arm ], [ %next, %loop ]\n"
                              "  %dead = phi i32 [ 0, %entry ], [ 1, %arm ], [ %more, %loop ]\n"
                              "  %more = add i32 %dead, 1\n"
                              "  %next = add i32 %i, %a\n"
                              "  br i1 %c, label %loop, label %out\n"
                              "out:\n"
                              "  %r = phi i32 [ %a, %entry ], [ %a, %entry ], [ %next, %loop ]\n"
                              "  ret i32 %r\n"
                              "}\n";

static LLVMValueRef parse_looping(LLVMContextRef context) {
    g_autoptr(GError) error = NULL;
    LLVMModuleRef module = module_parse(context, looping, strlen(looping), "looping", &error);
    assert_no_error(error);
    return LLVMGetFirstFunction(module);
}

static void assert_valid(LLVMValueRef function) {
    g_autoptr(GError) error = NULL;
    module_verify(LLVMGetGlobalParent(function), &error);
    assert_no_error(error);
}

static void edit_at_random(LLVMValueRef function, Rng *rng) {
    g_auto(BlockList) blocks = function_blocks(function);
    LLVMBasicBlockRef from = blocks.at[rng_below(rng, blocks.count)];
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    unsigned edges = LLVMGetNumSuccessors(terminator), edge = rng_below(rng, edges);
    LLVMBasicBlockRef to =
        blocks.count > 1 ? blocks.at[1 + rng_below(rng, blocks.count - 1)] : NULL;
    unsigned choice = rng_below(rng, 10);
    if (choice == 0)
        edit_split_block(block_first_non_phi(from), "tail");
    else if (choice == 1 && edges)
        edit_split_edge(from, edge, "edge");
    else if (choice == 2 && edges && to)
        edit_redirect_edge(from, edge, to, LLVMConstNull);
    else if (choice <= 4 && to)
        edit_add_edge(from, LLVMGetParam(function, 1), to, LLVMGetUndef);
    else if (choice == 5 && edges)
        edit_remove_edge(from, edge);
    else if (choice == 6)
        edit_merge_into_predecessor(from);
    else if (choice == 7)
        edit_remove_unreachable_blocks(function);
    else if (choice == 8)
        edit_remove_trivial_phis(function);
    else
        edit_move_before(block_first_non_phi(from), terminator);
}

TEST(random_edits_keep_the_function_valid) {
    Rng rng = {1};
    LLVMContextRef context = LLVMContextCreate();
    for (int round = 0; round < 1000; round++) {
        LLVMValueRef function = parse_looping(context);
        for (int step = 0; step < 12; step++) {
            edit_at_random(function, &rng);
            assert_true(edit_repair_ssa(function, LLVMConstNull));
            assert_valid(function);
        }
        edit_remove_dead_code(function);
        edit_tidy_names(edit_clone_function(function, "copy", NULL));
        assert_valid(function);
        LLVMDisposeModule(LLVMGetGlobalParent(function));
    }
    LLVMContextDispose(context);
}

TEST(a_value_reaches_a_use_past_a_new_edge) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMValueRef function = parse_looping(context);
    g_auto(BlockList) blocks = function_blocks(function);
    LLVMBasicBlockRef store =
        edit_split_block(LLVMGetNextInstruction(LLVMGetFirstInstruction(blocks.at[1])), "store");
    edit_redirect_edge(blocks.at[0], 1, store, LLVMGetPoison);
    assert_true(edit_repair_ssa(function, LLVMGetUndef));
    LLVMValueRef phi = LLVMGetOperand(block_first_non_phi(store), 0);
    assert_ptr_equal(phi_value_from(phi, blocks.at[1]), LLVMGetFirstInstruction(blocks.at[1]));
    assert_true(LLVMIsUndef(phi_value_from(phi, blocks.at[0])));
    LLVMContextDispose(context);
}

TEST(a_clone_prints_the_same_and_dead_cycles_go) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMValueRef function = parse_looping(context);
    LLVMValueRef copy = edit_clone_function(function, "g", NULL);
    g_auto(ValueList) originals = function_instructions(function);
    g_auto(ValueList) copies = function_instructions(copy);
    assert_int_equal(originals.count, copies.count);
    for (uint32_t index = 0; index < copies.count; index++) {
        g_autofree char *original = value_text(originals.at[index]);
        g_autofree char *copied = value_text(copies.at[index]);
        assert_string_equal(original, copied);
    }
    assert_true(edit_remove_dead_code(copy));
    g_auto(ValueList) left = function_instructions(copy);
    assert_int_equal(left.count, originals.count - 2);
    assert_false(edit_remove_dead_code(copy));
    LLVMContextDispose(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_keep_the_function_valid),
        cmocka_unit_test(a_value_reaches_a_use_past_a_new_edge),
        cmocka_unit_test(a_clone_prints_the_same_and_dead_cycles_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
