#include "validator/refute/trace.h"

#include "core/support/json.h"

enum { MAX_RECORDED = 20000, MAX_STORED_PATH = 240, MAX_SHOWN_PATH = 24 };

void trace_record(void *context, const Executor *executor, uint32_t block, const WaveInst *inst,
                  LaneMask lanes) {
    Trace *trace = context;
    EACH_LANE (lane, trace->steps.count < MAX_RECORDED ? lanes & trace->lanes : 0) {
        TraceStep step = {block, inst, lane, {0}};
        if (inst && inst->op == OP_STORE)
            step.value = (Concrete){.value = executor_read(executor, inst->in[1], lane),
                                    .object = (uint16_t)executor_read(executor, inst->in[0], lane)};
        else if (inst)
            step.value = executor_scalar(
                executor, &(WaveScalar){.value = inst->result, .poison = inst->in[1]}, lane);
        VEC_PUSH(trace->steps, step);
    }
}

// The blocks that the original program has.
static IndexVec path_of(const Trace *trace, unsigned lane) {
    IndexVec path = {0};
    VEC_EACH (step, trace->steps)
        if (!step->inst && step->lane == lane && trace->program->blocks.at[step->block].name)
            VEC_PUSH(path, step->block);
    return path;
}

json_t *trace_path_to_json(const Trace *trace, unsigned lane) {
    IndexVec path = path_of(trace, lane);
    json_t *names = json_array();
    for (uint32_t i = 0; i < MIN(path.count, MAX_STORED_PATH); i++)
        json_array_append_new(names, json_text(trace->program->blocks.at[path.at[i]].name));
    VEC_FREE(path);
    return names;
}

typedef struct {
    uint32_t length, times;
} Repeat;

// The repetition at the start of `blocks` that covers the most of them.
static Repeat leading_repeat(const uint32_t *blocks, uint32_t count) {
    Repeat best = {1, 1};
    for (uint32_t length = 1; length <= MIN(count / 2, MAX_SHOWN_PATH); length++) {
        uint32_t end = length;
        while (end < count && blocks[end] == blocks[end - length])
            end++;
        if (end / length > 1 && end / length * length > best.length * best.times)
            best = (Repeat){length, end / length};
    }
    return best;
}

// An entry block with no name has no label in the file either.
static void describe_block(GString *text, const char *name, bool is_entry) {
    bool is_numbered = !name[strspn(name, G_CSET_DIGITS)];
    g_string_append_printf(text, "%s%s", is_numbered && !is_entry ? "%" : "",
                           is_numbered && is_entry ? "entry" : name);
}

void trace_describe_path(GString *text, const Trace *trace, unsigned lane) {
    IndexVec path = path_of(trace, lane);
    uint32_t at = 0;
    for (uint32_t shown = 0; at < path.count && shown < MAX_SHOWN_PATH;) {
        Repeat repeat = leading_repeat(path.at + at, path.count - at);
        g_string_append_printf(text, "%s%s", at ? " -> " : "", repeat.length > 1 ? "(" : "");
        for (uint32_t i = 0; i < repeat.length; i++)
            describe_block(g_string_append(text, i ? " -> " : ""),
                           trace->program->blocks.at[path.at[at + i]].name, at + i == 0);
        if (repeat.times > 1)
            g_string_append_printf(text, "%s x %u", repeat.length > 1 ? ")" : "", repeat.times);
        shown += repeat.length;
        at += repeat.length * repeat.times;
    }
    bool is_cut = at < path.count || trace->steps.count >= MAX_RECORDED;
    if (path.count)
        g_string_append(text, is_cut ? " -> ...; " : "; ");
    VEC_FREE(path);
}

const TraceStep *trace_last_store(const Trace *trace, Place place) {
    // A full trace may have missed a later one.
    for (uint32_t i = trace->steps.count < MAX_RECORDED ? trace->steps.count : 0; i--;) {
        const TraceStep *step = &trace->steps.at[i];
        if (step->inst && step->inst->op == OP_STORE && step->lane == place.lane &&
            step->value.object == place.object &&
            place.address - (uint64_t)step->value.value <
                trace->program->accesses.at[step->inst->imm].bytes)
            return step;
    }
    return NULL;
}
