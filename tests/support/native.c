#include "tests/support/native.h"

#include "core/lower/lower.h"
#include "core/wave/execute.h"
#include "tests/support/test.h"

#include <string.h>

LLVMExecutionEngineRef native_compile(LLVMModuleRef module) {
    LLVMLinkInMCJIT();
    assert_false(LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter());
    struct LLVMMCJITCompilerOptions options;
    LLVMInitializeMCJITCompilerOptions(&options, sizeof options);
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMSetTarget(copy, "");
    LLVMSetDataLayout(copy, "");
    LLVMExecutionEngineRef engine;
    char *message = NULL;
    if (LLVMCreateMCJITCompilerForModule(&engine, copy, &options, sizeof options, &message))
        fail_msg("%s", message);
    return engine;
}

// UBSan would look for a type signature just before the code, where the JIT may have mapped
// nothing.
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
void native_call(LLVMExecutionEngineRef engine, const char *name, NativeRun *run) {
    uint64_t (*function)(uint64_t, uint64_t, uint32_t, uint32_t, void *);
    uint64_t address = LLVMGetFunctionAddress(engine, name);
    assert_true(address);
    memcpy(&function, &address, sizeof function);
    const uint64_t *in = run->arguments;
    run->result = function(in[0], in[1], in[2], in[3], run->buffer);
}

static uint64_t buffer_base(unsigned lane) {
    return 0x100000 + 0x1000 * (uint64_t)lane;
}

static void set_input(World *world, const WaveInterface *interface, unsigned lane,
                      unsigned argument, WavePart part, Bits value) {
    g_autofree char *key = g_strdup_printf("arg%u.0", argument);
    uint32_t index = wave_input_imm(wave_find_input(interface, key), part);
    world_set(world, (Question){FACT_INPUT, lane, .index = index}, value);
}

// A noalias buffer is one object for all lanes, so each lane has its own part of it.
static unsigned set_inputs(World *world, const WaveInterface *interface, unsigned lane,
                           const NativeRun *run) {
    unsigned object = interface->inputs.at[wave_find_input(interface, "arg4.0")].object;
    object = object ? object : OBJECT_FIRST_UNNAMED;
    for (unsigned i = 0; i < 4; i++)
        set_input(world, interface, lane, i, PART_VALUE, run->arguments[i]);
    set_input(world, interface, lane, 4, PART_VALUE, buffer_base(lane));
    set_input(world, interface, lane, 4, PART_OBJECT, object);
    world_set(world, (Question){FACT_OBJECT_BASE, .object = object}, buffer_base(0));
    world_set(world, (Question){FACT_OBJECT_SIZE, .object = object}, buffer_base(MAX_LANES));
    for (unsigned at = 0; at < NATIVE_BYTES; at += 8) {
        uint64_t word;
        memcpy(&word, run->buffer + at, sizeof word);
        world_set(world, (Question){FACT_MEMORY, 0, object, PLANE_DATA, buffer_base(lane) + at, 0},
                  word);
    }
    return object;
}

static void read_buffer(Executor *executor, Place place, NativeRun *run) {
    for (unsigned at = 0; at < NATIVE_BYTES; at++, place.address++) {
        Bits cells[PLANE_PROVENANCE];
        bool tainted = false;
        for (WavePlane plane = 0; plane < PLANE_PROVENANCE; plane++) {
            WaveAccess access = {.plane = plane, .bytes = 1, .any_space = true};
            memory_load(executor_memory(executor), &access, place, &cells[plane], &tainted);
        }
        run->buffer[at] = cells[PLANE_DATA];
        run->poison[at] = cells[PLANE_POISON];
        run->chosen[at] = tainted || cells[PLANE_UNDEF];
    }
}

// Mutable globals are arbitrary to the lowering, so callers must not use them.
void executor_call(LLVMValueRef function, NativeRun runs[MAX_LANES]) {
    g_autoptr(GError) error = NULL;
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(WaveProgram) program =
        lower_function(interface, function, &(LowerOptions){.wave_size = 1}, &error);
    assert_no_error(error);
    g_autoptr(World) world = world_new(interface, NULL, NULL, false);
    world_separate_lanes(world);
    unsigned object = 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        object = set_inputs(world, interface, lane, &runs[lane]);

    g_autoptr(Executor) executor = executor_new(program);
    RunOptions options = {
        .world = world, .lanes = UINT64_MAX, .is_source = true, .step_limit = 200000};
    const RunOutcome *outcome = executor_run(executor, &options);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        NativeRun *run = &runs[lane];
        run->returned = (outcome->returned & ~outcome->tainted) >> lane & 1;
        Concrete result = executor_scalar(executor, &program->results.at[0], lane);
        run->result = result.value;
        run->result_is_open = result.poison || result.tainted || result.poison_tainted;
        read_buffer(executor, (Place){lane, object, buffer_base(lane)}, run);
    }
}
