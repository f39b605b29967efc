// The verifier accepts what the lowering makes, and finds each kind of damage to it.
#include "core/llvm/module.h"
#include "core/lower/lower.h"
#include "core/wave/verify.h"
#include "fuzz/gen/generate.h"
#include "tests/support/test.h"

#include <string.h>

static void assert_fault(const WaveProgram *program, const char *expected) {
    g_autofree char *fault = wave_verify(program);
    if (expected ? !fault || !strstr(fault, expected) : fault != NULL)
        fail_msg("expected %s, got %s", expected ? expected : "no fault", fault ? fault : "none");
}

static void damage(WaveProgram *program, WaveInst *inst, WaveInst damaged, const char *expected) {
    WaveInst whole = *inst;
    *inst = damaged;
    assert_fault(program, expected);
    *inst = whole;
}

static void damage_binary(WaveProgram *program, WaveInst *inst) {
    WaveInst whole = *inst;
    Reg a = whole.in[0], b = whole.in[1], sum = whole.result;
    damage(program, inst, (WaveInst){.op = OP_ADD, .result = sum, .in = {a}}, "wrong operands");
    damage(program, inst, (WaveInst){.op = OP_ADD, .in = {a, b}}, "wrong result");
    damage(program, inst, (WaveInst){.op = OP_CONCAT, .result = sum, .in = {a, b}}, "widths");
    damage(program, inst, (WaveInst){.op = OP_ADD, .result = sum, .in = {a, sum}}, "before its");
    damage(program, inst, (WaveInst){.op = OP_CALL, .imm = program->calls.count}, "out of range");
    if (!program->registers.at[a].variable)
        damage(program, inst, (WaveInst){.op = OP_ADD, .result = a, .in = {a, b}}, "no variable");
}

TEST(generated_programs_are_well_formed_until_damaged) {
    static const char *const profiles[] = {"cpu", "wave", "mixed"};
    unsigned damaged = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autofree char *text = generate_program(
            seed, &(GenerateOptions){.profile = profile_find(profiles[seed % 3], NULL)});
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "generated", NULL);
        LLVMValueRef function = LLVMGetNamedFunction(module, "f");
        g_autoptr(WaveInterface) interface = wave_interface_new();
        LowerOptions options = {.wave_size = lower_wave_size(function, NULL) == 1 ? 1 : 64};
        g_autoptr(WaveProgram) program = lower_function(interface, function, &options, NULL);
        assert_fault(program, NULL);
        WaveBlock *entry = &program->blocks.at[0];
        VEC_EACH (inst, entry->insts)
            if (inst->op == OP_ADD || inst->op == OP_XOR || inst->op == OP_OR) {
                damage_binary(program, inst);
                damaged++;
            }
        entry->exit = EXIT_JUMP;
        entry->targets[0] = 0;
        assert_fault(program, "leads to the entry");
    }
    assert_true(damaged > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_programs_are_well_formed_until_damaged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
