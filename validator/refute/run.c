#include "validator/refute/run.h"

#include "core/lower/lower.h"
#include "validator/refute/describe.h"
#include "validator/refute/sampler.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STEP_LIMIT = 20000000, TRACE_BYTES = 64 << 20 };

typedef struct {
    const WaveProgram *program;
    const Witness *witness;
    GString *text;
} Tracer;

Witness run_sample_witness(const WaveProgram *program, uint64_t seed, LaneMask lanes) {
    g_auto(Sampler) sampler = sampler_for(program, NULL);
    sampler.seed = seed;
    sampler.is_tame = true;
    sampler_begin_round(&sampler, 0);
    g_autoptr(World) world = sampler_recording(&sampler, 0);
    g_autoptr(Executor) executor = executor_new(program);
    executor_run(executor, &(RunOptions){.world = world, .lanes = lanes, .step_limit = STEP_LIMIT});
    witness_complete(program, world, lanes);
    return (Witness){world_copy_facts(world), lanes};
}

// A value that all these lanes share is shown once.
static void trace_value(const Tracer *tracer, const Executor *executor, const WaveInst *inst,
                        LaneMask lanes) {
    const WaveProgram *program = tracer->program;
    const WaveOrigin *origin = &program->origins.at[inst->origin];
    WaveType type = origin->type;
    if (type.width != wave_width(program, inst->result))
        type = (WaveType){.width = wave_width(program, inst->result)};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    EACH_LANE (lane, lanes) {
        g_autoptr(GString) value = g_string_new(NULL);
        describe_value(value, program->interface, tracer->witness->world, type,
                       executor_scalar(executor,
                                       &(WaveScalar){.value = inst->result, .poison = inst->in[1]},
                                       lane));
        g_strv_builder_add(builder, value->str);
    }
    g_auto(GStrv) values = g_strv_builder_end(builder);
    bool shared = true;
    for (char **value = values; *value; value++)
        shared &= g_str_equal(*value, values[0]);
    g_autofree char *joined = g_strjoinv(", ", values);
    g_string_append(tracer->text, "  ");
    describe_name(tracer->text, program, inst);
    g_string_append_printf(tracer->text, shared ? " = %s" : " = [%s]", shared ? values[0] : joined);
    if (origin->line && origin->text)
        g_string_append_printf(tracer->text, "    ; line %u: %s", origin->line, origin->text);
    g_string_append_c(tracer->text, '\n');
}

static void trace(void *context, const Executor *executor, uint32_t block, const WaveInst *inst,
                  LaneMask lanes) {
    const Tracer *tracer = context;
    const char *name = tracer->program->blocks.at[block].name;
    lanes &= tracer->witness->lanes;
    if (!lanes || tracer->text->len > TRACE_BYTES)
        return;
    if (inst)
        trace_value(tracer, executor, inst, lanes);
    else if (name && tracer->program->wave_size > 1 && !tracer->program->is_machine_code)
        g_string_append_printf(tracer->text, "%s: lanes 0x%" PRIx64 "\n", name, lanes);
    else if (name)
        g_string_append_printf(tracer->text, "%s:\n", name);
}

static void describe_stores(GString *text, const WaveProgram *program, Executor *executor,
                            World *world, unsigned lane) {
    CellVec cells = {0};
    memory_written_cells(executor_memory(executor), lane, &cells);
    while (cells.count) {
        Cell cell = VEC_POP(cells);
        if (wave_is_local(cell.object))
            continue;
        unsigned first = __builtin_ctz(cell.written);
        g_string_append(text, "  writes ");
        describe_value(text, program->interface, world, (WaveType){TYPE_POINTER, 64, 0},
                       (Concrete){.value = cell.address + first, .object = cell.object});
        g_string_append_c(text, ':');
        for (unsigned byte = first; byte < bits_length(cell.written); byte++) {
            Concrete value = cell_byte(&cell, byte);
            if (cell.written >> byte & 1 && !value.poison)
                g_string_append_printf(text, " %02x", (unsigned)value.value);
            else
                g_string_append(text, cell.written >> byte & 1 ? " poison" : " ..");
        }
        g_string_append_c(text, '\n');
    }
    VEC_FREE(cells);
}

bool run_and_describe(const WaveProgram *program, const Witness *witness, bool traces,
                      GString *text) {
    g_autoptr(Executor) executor = executor_new(program);
    const RunOutcome *outcome = executor_run(
        executor, &(RunOptions){.world = witness->world,
                                .lanes = witness->lanes,
                                .step_limit = STEP_LIMIT,
                                .observer = traces ? trace : NULL,
                                .observer_context = &(Tracer){program, witness, text}});
    if (text->len > TRACE_BYTES)
        g_string_append(text, "... the rest of the trace is left out\n");
    EACH_LANE (lane, witness->lanes) {
        if (program->wave_size > 1)
            g_string_append_printf(text, "lane %u: ", (unsigned)lane);
        describe_inputs(text, program->interface, witness->world, lane, true, true);
        g_string_append(text, "\n  ");
        describe_end(text, program, executor, outcome, witness->world, lane);
        g_string_append_c(text, '\n');
        describe_stores(text, program, executor, witness->world, lane);
    }
    return !(witness->lanes & ~outcome->returned);
}
