// Generated programs give the same result and memory in the executor as in LLVM's JIT.
#include "core/llvm/module.h"
#include "core/support/rng.h"
#include "fuzz/gen/generate.h"
#include "tests/support/native.h"
#include "tests/support/test.h"

#include <string.h>

enum { PROGRAMS = 400 };

static uint64_t draw_word(Rng *rng) {
    static const uint64_t edges[] = {0,  1, -1, INT32_MAX, 1U << 31, INT64_MAX, (uint64_t)1 << 63,
                                     255};
    uint64_t kind = rng_next(rng) % 4, word = rng_next(rng);
    return kind == 0 ? edges[word % G_N_ELEMENTS(edges)] : kind == 1 ? word % 16 : word;
}

static NativeRun draw_run(Rng *rng) {
    NativeRun run = {0};
    for (unsigned i = 0; i < 4; i++)
        run.arguments[i] = draw_word(rng);
    for (unsigned at = 0; at < HOST_BUFFER_BYTES; at += 8)
        memcpy(run.buffer + at, &(uint64_t){draw_word(rng)}, 8);
    return run;
}

static bool agree(const NativeRun *model, const NativeRun *native) {
    for (unsigned at = 0; at < NATIVE_BYTES; at++)
        if (!model->poison[at] && !model->chosen[at] && model->buffer[at] != native->buffer[at])
            return false;
    return model->result_is_open || model->result == native->result;
}

static bool has_mutable_globals(LLVMModuleRef module) {
    for (LLVMValueRef it = LLVMGetFirstGlobal(module); it; it = LLVMGetNextGlobal(it))
        if (!LLVMIsGlobalConstant(it))
            return true;
    return false;
}

// Returns how many results it compared. Only runs that the executor finds defined are made
// natively.
static unsigned compare_runs(LLVMModuleRef module, uint64_t seed) {
    Rng rng = {seed};
    NativeRun inputs[MAX_LANES], models[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        inputs[lane] = models[lane] = draw_run(&rng);
    executor_call(LLVMGetNamedFunction(module, "f"), models);
    LLVMExecutionEngineRef engine = native_compile(module);
    unsigned compared = 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        if (!models[lane].returned)
            continue;
        native_call(engine, "f", &inputs[lane]);
        if (!agree(&models[lane], &inputs[lane]))
            fail_msg("seed %" G_GUINT64_FORMAT ", lane %u: the executor and the JIT differ", seed,
                     lane);
        compared += !models[lane].result_is_open;
    }
    LLVMDisposeExecutionEngine(engine);
    return compared;
}

TEST(executor_agrees_with_native_code) {
    GenerateOptions options = {.profile = profile_find("host", NULL)};
    unsigned compared = 0;
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        g_autofree char *text = generate_program(seed, &options);
        g_autoptr(GError) error = NULL;
        LLVMContextRef context = LLVMContextCreate();
        LLVMModuleRef module = module_parse(context, text, strlen(text), "generated", &error);
        assert_no_error(error);
        if (!has_mutable_globals(module))
            compared += compare_runs(module, seed);
        LLVMDisposeModule(module);
        LLVMContextDispose(context);
    }
    print_message("compared %u results\n", compared);
    assert_true(compared > PROGRAMS * MAX_LANES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(executor_agrees_with_native_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
