// Runs a traced lowering on a witness, and follows one lane through it.
#include "validator/machine/history.h"

enum { STEP_LIMIT = 1 << 21, MAX_STALE_READS = 256 };

// The steps that last wrote a location.
typedef struct {
    uint32_t last;
    uint32_t own;         // with the lane active
    uint32_t first_after; // the one after that which changed it
} Writers;

typedef struct {
    History *history;
    LaneMask exec;
    GHashTable *writers; // by location
} Recorder;

static Writers *writers_of(Recorder *recorder, Location location) {
    Writers *writers = g_hash_table_lookup(recorder->writers, GUINT_TO_POINTER(location));
    if (!writers)
        g_hash_table_insert(recorder->writers, GUINT_TO_POINTER(location),
                            writers = g_new0(Writers, 1));
    return writers;
}

static bool contains(const IndexVec *locations, Location location) {
    VEC_EACH (at, *locations)
        if (*at == location)
            return true;
    return false;
}

static bool is_noted(const History *history, const StaleRead *read) {
    const Step *steps = history->steps.at;
    VEC_EACH (known, history->stale_reads)
        if (known->location == read->location &&
            steps[known->read].origin->line == steps[read->read].origin->line &&
            steps[known->last_written].origin->line == steps[read->last_written].origin->line)
            return true;
    return history->stale_reads.count == MAX_STALE_READS;
}

static void note_if_stale(Recorder *recorder, Location location) {
    History *history = recorder->history;
    const GcnWrite *write = VEC_LAST(history->steps).write;
    Writers writers = *writers_of(recorder, location);
    bool is_sgpr =
        location_is_virtual(location) ? location_is_scalar(location) : location < LOCATION_TTMP;
    if (!is_sgpr || !writers.own || !writers.first_after ||
        !(recorder->exec & lane_bit(history->lane)))
        return;
    StaleRead read = {location,     contains(&write->mask_reads, location),
                      writers.own,  writers.first_after,
                      writers.last, history->steps.count - 1};
    uint32_t changed = step_dword(&history->steps.at[writers.own], location) ^
                       step_dword(&history->steps.at[writers.last], location);
    if (read.is_mask)
        changed &=
            location == write->mask_reads.at[0] + history->lane / 32 ? 1u << history->lane % 32 : 0;
    if (changed && !is_noted(history, &read))
        VEC_PUSH(history->stale_reads, read);
}

static void note_write(Recorder *recorder, const Step *step, Location location) {
    History *history = recorder->history;
    Writers *writers = writers_of(recorder, location);
    uint32_t index = history->steps.count - 1;
    bool is_active = step->exec & lane_bit(history->lane);
    if (is_active)
        *writers = (Writers){index, index, 0};
    else if (location_is_scalar(location) || step->write->is_scalar_unit)
        writers->last = index;
    if (!is_active && writers->last == index && writers->own && !writers->first_after &&
        step_dword(step, location) != step_dword(&history->steps.at[writers->own], location))
        writers->first_after = index;
}

static bool writes_exec(const Step *step) {
    return step->write && step->write->kind == WRITE_REGISTER &&
           step->write->location == LOCATION_EXEC;
}

static void observe(void *context, const Executor *executor, uint32_t block G_GNUC_UNUSED,
                    const WaveInst *inst, LaneMask lanes G_GNUC_UNUSED) {
    Recorder *recorder = context;
    History *history = recorder->history;
    if (!inst)
        return;
    const GcnWrite *write = &history->trace.at[inst->origin];
    Step step = {&history->program->origins.at[inst->origin], write,
                 executor_read(executor, inst->result, history->lane), recorder->exec,
                 .first_input = history->inputs.count};
    VEC_EACH (location, write->reads)
        if (writers_of(recorder, *location)->last)
            VEC_PUSH(history->inputs, writers_of(recorder, *location)->last);
    step.end_input = history->inputs.count;
    VEC_PUSH(history->steps, step);
    if (writes_exec(&step)) {
        recorder->exec = (LaneMask)step.value;
        return;
    }
    // An instruction that lets the lane in again has read its mask while the lane still waited.
    const Step *previous = &VEC_LAST(history->steps) - 1;
    if (!writes_exec(previous) || previous->origin->line != step.origin->line)
        VEC_EACH (location, write->reads)
            note_if_stale(recorder, *location);
    for (unsigned i = 0; write->kind == WRITE_REGISTER && i < write->count; i++)
        note_write(recorder, &step, write->location + i);
}

bool history_record(History *history, const MachinePair *checked, const Witness *witness,
                    unsigned lane) {
    *history = (History){.lane = lane};
    GcnOptions options = {checked->launch, checked->nans, .trace = &history->trace};
    history->program = gcn_lower(checked->interface, checked->function, &options, NULL);
    if (!history->program)
        return false;
    VEC_PUSH(history->steps, (Step){0});
    g_autoptr(GHashTable) writers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Recorder recorder = {history, witness->lanes, writers};
    // A world knows only the objects of its time, and this lowering may have added one.
    g_autoptr(World) world = world_copy_facts(witness->world);
    g_autoptr(Executor) executor = executor_new(history->program);
    executor_run(executor, &(RunOptions){world, witness->lanes, .step_limit = STEP_LIMIT,
                                         .observer = observe, .observer_context = &recorder});
    return true;
}

void history_clear(History *history) {
    g_clear_pointer(&history->program, wave_program_free);
    gcn_trace_clear(&history->trace);
    VEC_FREE(history->steps);
    VEC_FREE(history->inputs);
    VEC_FREE(history->stale_reads);
}
