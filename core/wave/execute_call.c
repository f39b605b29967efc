// Opaque calls. The world plays the callee. One that is no event answers from its arguments and
// from the first byte of each object that it may read, and gives poison for poison.
#include "core/support/rng.h"
#include "core/wave/executor.h"

typedef struct {
    uint64_t hash;
    bool poison, tainted;
} Digest;

static Place argument_place(const Executor *executor, const WaveCall *call, uint32_t index,
                            unsigned lane) {
    const Concrete *argument = &executor->arguments.at[index];
    uint64_t aperture = wave_aperture(call->arguments.at[index].type.format);
    return (Place){lane, argument->object, (uint64_t)argument->value | aperture};
}

static void digest_byte(Executor *executor, Place place, Digest *digest) {
    if (!world_object_holds(executor->options->world, place.object, place.address))
        return;
    Bits cells[PLANE_PROVENANCE];
    for (WavePlane plane = 0; plane < PLANE_PROVENANCE; plane++) {
        WaveAccess access = {.plane = plane, .bytes = 1, .any_space = true};
        memory_load(&executor->memory, &access, place, &cells[plane], &digest->tainted);
    }
    digest->hash = hash_combine(digest->hash, (uint64_t)cells[PLANE_DATA]);
    digest->poison |= cells[PLANE_POISON] || cells[PLANE_UNDEF];
}

static Digest digest_call(Executor *executor, const WaveCall *call, unsigned lane) {
    const WaveInterface *interface = executor->program->interface;
    Digest digest = {.hash = g_str_hash(interface->callees.at[call->callee].key)};
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Concrete *argument = &executor->arguments.at[i];
        digest.poison |= argument->poison;
        digest.tainted |= argument->tainted || argument->poison_tainted;
        // Where a local lies is free, so the answer must not rest on it.
        Bits value = wave_is_local(argument->object) ? 0 : argument->value;
        digest.hash = hash_combine(hash_combine(digest.hash, (uint64_t)value), value >> 64);
        if (call->reads != REACH_NOTHING && !(i < 64 && call->unread_arguments >> i & 1) &&
            argument->object != OBJECT_WILD && call->arguments.at[i].type.kind == TYPE_POINTER)
            digest_byte(executor, argument_place(executor, call, i, lane), &digest);
    }
    if (call->reads >= REACH_EVERYTHING)
        VEC_EACH (object, interface->objects)
            if (object->kind == OBJECT_GLOBAL && !object->constant) {
                uint64_t base = world_object_base(executor->options->world, object->id);
                digest_byte(executor, (Place){lane, object->id, base}, &digest);
            }
    return digest;
}

// A hidden meaning may well make that undefined, as strlen's does.
static bool passes_bad_pointer(const Executor *executor, const WaveCall *call) {
    World *world = executor->options->world;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        if (call->arguments.at[i].type.kind != TYPE_POINTER)
            continue;
        Place place = argument_place(executor, call, i, 0);
        if (executor->arguments.at[i].poison ||
            !world_object_holds(world, place.object, place.address))
            return true;
    }
    return false;
}

static void call_in_lane(Executor *executor, const WaveInst *inst, unsigned lane) {
    const WaveCall *call = &executor->program->calls.at[inst->imm];
    bool hidden = executor->program->interface->callees.at[call->callee].has_hidden_meaning;
    World *world = executor->options->world;
    executor->arguments.count = executor->argument_values.count = 0;
    VEC_EACH (argument, call->arguments) {
        VEC_PUSH(executor->arguments, executor_scalar(executor, argument, lane));
        VEC_PUSH(executor->argument_values, VEC_LAST(executor->arguments).value);
    }
    if (call->is_conditional && !VEC_LAST(executor->arguments).value)
        return;
    if (hidden && !executor->outcome.unmodelled)
        executor->outcome.unmodelled = inst;
    Digest digest = {0};
    Question question = {.kind = FACT_CALL_HALTS};
    if (call->is_event) {
        executor->outcome.steps +=
            1 + memory_add_event(&executor->memory, lane, inst, executor->arguments.at);
        question.event = executor->memory.lanes[lane].events.count;
    } else {
        digest = digest_call(executor, call, lane);
        question.key = digest.hash;
    }
    Hint hint = {.call = call, .arguments = executor->argument_values.at};
    if (call->may_not_return && (digest.poison || digest.tainted))
        executor->outcome.tainted |= lane_bit(lane);
    if (hidden && passes_bad_pointer(executor, call))
        executor->outcome.tainted |= lane_bit(lane);
    if (call->never_returns ||
        (call->may_not_return && !hidden && world_ask(world, question, &hint))) {
        stop_lanes(executor, lane_bit(lane), &executor->outcome.halted, inst);
        return;
    }
    question.kind = FACT_CALL_RESULT;
    for (uint32_t i = 0; i < call->results.count; i++) {
        const WaveScalar *result = &call->results.at[i];
        const Reg parts[PART_COUNT] = {result->value, result->poison, result->object};
        hint.type = result->type;
        for (WavePart part = 0; part < PART_COUNT && parts[part]; part++) {
            question.index = wave_input_imm(i, part);
            Bits answer =
                (part == PART_POISON && digest.poison) | world_ask(world, question, &hint);
            write_lane(executor, parts[part], lane, answer);
            LaneMask *taint = &executor->taints[parts[part]];
            *taint = blend(lane_bit(lane), hidden || digest.tainted ? UINT64_MAX : 0, *taint);
        }
    }
}

void execute_call(Executor *executor, const WaveInst *inst) {
    if (executor->program->calls.at[inst->imm].promise)
        return;
    EACH_LANE (lane, executor->active)
        call_in_lane(executor, inst, lane);
}
