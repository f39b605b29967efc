// Runs one wave of a launch, until it ends or must let another take its turn.
#include "core/launch/state.h"
#include "core/support/rng.h"
#include "core/wave/floats.h"
#include "core/wave/group.h"

#include <string.h>

// A wave that spins on a flag must let its writer run.
enum { TURN_STEPS = 1 << 18 };

typedef struct InputRole {
    enum { ROLE_GIVEN, ROLE_WORK_ITEM, ROLE_GROUP, ROLE_GARBAGE } kind;
    uint32_t detail; // the axis, or a hash of its key
} InputRole;

void plan_inputs(Runner *runner) {
    const WaveInterface *interface = runner->program->interface;
    runner->roles = g_new0(InputRole, interface->inputs.count + 1);
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        const WaveInput *input = &interface->inputs.at[index];
        uint32_t axis = input->key[strlen(input->key) - 1] - 'x';
        if (g_str_has_prefix(input->key, "workitem.id."))
            runner->roles[index] = (InputRole){ROLE_WORK_ITEM, axis};
        else if (g_str_has_prefix(input->key, "workgroup.id."))
            runner->roles[index] = (InputRole){ROLE_GROUP, axis};
        else if (input->kind == INPUT_GARBAGE)
            runner->roles[index] = (InputRole){ROLE_GARBAGE, g_str_hash(input->key)};
    }
}

void end_run(Wave *wave, LaunchEnd end, unsigned lane, uint32_t origin, const char *reason) {
    LaunchOutcome *outcome = &wave->runner->outcome;
    if (outcome->end)
        return;
    outcome->end = end;
    outcome->worker = wave->first + lane;
    outcome->origin = origin;
    outcome->reason = reason;
}

static void read_input(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    const Launch *launch = wave->runner->launch;
    uint32_t index = inst->imm / PART_COUNT;
    WavePart part = inst->imm % PART_COUNT;
    InputRole role = wave->runner->roles[index];
    uint64_t seed = hash_combine(launch->shape.seed + role.detail, wave->first);
    if (part != PART_VALUE)
        write_all(executor, inst->result,
                  part == PART_OBJECT ? launch->arguments[index].object : 0);
    else if (role.kind == ROLE_GIVEN || role.kind == ROLE_GROUP)
        write_all(executor, inst->result,
                  (role.kind == ROLE_GROUP ? wave->group->ids[role.detail]
                                           : launch->arguments[index].value) &
                      bits_ones(wave_width(executor->program, inst->result)));
    else
        EACH_LANE (lane, executor->active)
            write_lane(
                executor, inst->result, lane,
                role.kind == ROLE_WORK_ITEM
                    ? workitem_id_at(launch->shape.group, wave->first % WAVE_GROUP_LIMIT + lane,
                                     role.detail)
                    : hash_word(launch->interface->inputs.at[index].uniform ? seed : seed + lane));
}

static uint64_t ask_about_object(Runner *runner, WaveOp op, uint64_t operand) {
    const Launch *launch = runner->launch;
    if (op != OP_OBJECT_AT) {
        const Buffer *buffer = launch_buffer(launch, operand);
        return !buffer                ? 0
               : op == OP_OBJECT_BASE ? buffer->base
               : op == OP_OBJECT_SIZE ? buffer->size
                                      : !buffer->readonly;
    }
    if (operand - runner->span.first >= runner->span.count ||
        runner->span_buffers != launch->buffers.count) {
        runner->span = launch_object_at(launch, operand);
        runner->span_buffers = launch->buffers.count;
    }
    return runner->span.object;
}

// Most often all lanes get one answer.
static void answer_query(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    Runner *runner = wave->runner;
    const uint64_t *operands = register_words(executor, inst->in[0]);
    uint64_t first = operands[__builtin_ctzll(executor->active)];
    uint64_t answer = ask_about_object(runner, inst->op, first);
    ObjectSpan alike = inst->op == OP_OBJECT_AT ? runner->span : (ObjectSpan){first, .count = 1};
    LaneMask others = lanes_outside(operands, alike.first, alike.count) & executor->active;
    if (wave->in_atomic)
        others = executor->active;
    else
        write_all(executor, inst->result, answer);
    EACH_LANE (lane, others)
        write_lane(executor, inst->result, lane,
                   ask_about_object(runner, inst->op, operands[lane]));
    set_taint(executor, inst->result, executor->taints[inst->in[0]]);
}

// A function of its arguments may give anything. Any other callee is beyond a launch.
static void call_opaque(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    const WaveCall *call = &executor->program->calls.at[inst->imm];
    if (call->is_event || call->may_not_return) {
        end_run(wave, END_UNFINISHED, __builtin_ctzll(executor->active), inst->origin,
                "a call whose callee is not followed");
        return;
    }
    VEC_EACH (result, call->results) {
        const Reg parts[] = {result->value, result->poison, result->object};
        for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i]; i++) {
            write_all(executor, parts[i], 0);
            set_taint(executor, parts[i], UINT64_MAX);
        }
    }
}

static void stop_if(Wave *wave, const WaveInst *inst) {
    const Executor *executor = wave->executor;
    LaneMask tainted = executor->taints[inst->in[0]] & executor->active;
    LaneMask lanes = tainted ? tainted : flags_of(executor, inst->in[0]);
    if (lanes)
        end_run(wave,
                tainted                       ? END_TAINTED
                : inst->op == OP_UNDEFINED_IF ? END_UNDEFINED
                                              : END_UNFINISHED,
                __builtin_ctzll(lanes), inst->origin, executor->program->reasons.at[inst->imm]);
}

static void watch_comparison(Wave *wave, const WaveInst *inst) {
    const Executor *executor = wave->executor;
    Comparand *seen = &wave->runner->comparands[inst->in[3]];
    LaneMask holding = flags_of(executor, inst->result);
    unsigned lane = __builtin_ctzll(executor->active);
    if (!seen->width)
        *seen = (Comparand){read_lane(executor, inst->in[0], lane),
                            read_lane(executor, inst->in[1], lane),
                            wave_width(executor->program, inst->in[0]),
                            .is_float = wave_ops[inst->op].properties & OP_IS_FLOAT};
    seen->has_held |= holding != 0;
    seen->has_failed |= holding != executor->active;
}

static void watch_float_range(Wave *wave, const WaveInst *inst) {
    const Executor *executor = wave->executor;
    FloatFormat format = inst->imm & 0xff;
    FloatFormat of_result = inst->op == OP_FCONVERT ? inst->imm >> 8 : format;
    EACH_LANE (lane,
               executor->active & (executor->program->is_machine_code ? wave->exec : UINT64_MAX)) {
        uint64_t size = read_lane(executor, inst->result, lane) & ~float_sign(of_result);
        bool may_be_zero = inst->op == OP_FADD || inst->op == OP_FMA;
        bool is_odd =
            size >= float_infinity(of_result) || (size && size < 2 * float_quiet_bit(of_result));
        for (unsigned i = 0; i < wave_ops[inst->op].operands; i++) {
            uint64_t operand = read_lane(executor, inst->in[i], lane) & ~float_sign(format);
            may_be_zero |= !operand;
            is_odd |= operand >= float_infinity(format) ||
                      (operand && operand < 2 * float_quiet_bit(format));
        }
        wave->runner->outcome.left_normal_range |= is_odd || (!size && !may_be_zero);
    }
}

__attribute__((noinline)) static void execute_other(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    switch (inst->op) {
    case OP_INPUT:
        read_input(wave, inst);
        set_taint(executor, inst->result, 0);
        break;
    case OP_LANE_ID:
    case OP_LAUNCHED:
        execute_impure(executor, inst);
        set_taint(executor, inst->result, 0);
        break;
    case OP_OBJECT_BASE:
    case OP_OBJECT_SIZE:
    case OP_OBJECT_WRITABLE:
    case OP_OBJECT_AT:
        answer_query(wave, inst);
        break;
    case OP_FEITHER:
    case OP_FBOUND:
        execute_pure(executor, &(WaveInst){OP_COPY, inst->result, .in = {inst->in[0]}});
        break;
    case OP_STORE:
        store_lanes(wave, inst);
        break;
    case OP_REACHED:
        wave->exec = read_lane(executor, inst->in[0], __builtin_ctzll(executor->active));
        execute_impure(executor, inst);
        break;
    case OP_FORGET:
        forget_object(wave, inst->imm);
        break;
    case OP_CALL:
        call_opaque(wave, inst);
        break;
    case OP_FENCE:
        pass_fence(wave, inst->imm);
        break;
    case OP_OVERLOOK_IF:
        if (!wave->runner->outcome.overlooked &&
            (flags_of(executor, inst->in[0]) | executor->taints[inst->in[0]]) & executor->active)
            wave->runner->outcome.overlooked = inst;
        break;
    case OP_UNDEFINED_IF:
    case OP_EXCLUDE_IF:
    case OP_UNSURE_IF:
        stop_if(wave, inst);
        break;
    default:
        wave->runner->outcome.used_tolerance |= inst->op == OP_CHOICE &&
                                                (inst->imm & 0xff) == CHOICE_TOLERANCE &&
                                                flags_of(executor, inst->in[1]);
        execute_impure(executor, inst);
    }
}

INLINED void execute_alone(Wave *wave, const WaveInst *inst) {
    if (inst->op == OP_LOAD) {
        load_lanes(wave, inst);
        wave->has_loaded = true;
        return;
    }
    unsigned properties = wave_ops[inst->op].properties;
    if (properties & OP_IS_PURE)
        execute_pure(wave->executor, inst);
    else
        execute_other(wave, inst);
    if (properties & OP_IS_TEST && inst->in[3])
        watch_comparison(wave, inst);
    if (properties & OP_IS_ARITHMETIC && wave->runner->options.watches_float_range &&
        gives_rounded_float(inst->op))
        watch_float_range(wave, inst);
    LaneMask *bounded = wave->bounded;
    if (!bounded || !inst->result)
        return;
    if (properties & OP_IS_ARITHMETIC || inst->op == OP_APPROXIMATE || inst->op == OP_FEITHER ||
        bounded[inst->in[0]] | bounded[inst->in[1]] | bounded[inst->in[2]])
        follow_bounds(wave, inst);
    else
        bounded[inst->result] &= ~wave->executor->active;
}

INLINED void execute(Wave *wave, const WaveInst *inst) {
    execute_alone(wave, inst);
    if (wave->factors)
        follow_factors(wave, inst);
}

// Returns its ATOMIC_END.
static const WaveInst *execute_atomic(Wave *wave, const WaveInst *begin) {
    Executor *executor = wave->executor;
    const WaveInst *end = begin, *load = NULL;
    for (; end->op != OP_ATOMIC_END; end++)
        load = !load && end->op == OP_LOAD ? end : load;
    LaneMask all = executor->active;
    wave->in_atomic = true;
    wave->atomic = begin->imm;
    for (LaneMask rest = all; rest; rest &= ~executor->active) {
        executor->active = begin->imm & ORDER_ONCE_A_WAVE ? rest : rest & -rest;
        wave->has_loaded = wave->doubts_atomic_result = false;
        for (const WaveInst *inst = begin + 1; inst < end; inst++)
            execute(wave, inst);
        for (const WaveInst *inst = load; wave->doubts_atomic_result && inst < end; inst++)
            executor->taints[inst->result] |= inst->result ? executor->active : 0;
        wave->runner->outcome.steps += (end - begin) / 2;
    }
    wave->runner->clock++;
    wave->in_atomic = false;
    executor->active = all;
    return end;
}

static bool yields_after(const Wave *wave, const WaveInst *inst) {
    const Executor *executor = wave->executor;
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        return executor->program->accesses.at[inst->imm].plane == PLANE_DATA &&
               flags_of(executor, inst->in[2]);
    return inst->op == OP_ATOMIC_END;
}

static bool is_needed(const Executor *executor, Reg condition) {
    return (*register_words(executor, condition) | executor->taints[condition]) & executor->active;
}

// Returns whether it got to the end of the block.
static bool run_block(Wave *wave) {
    const Runner *runner = wave->runner;
    const WaveBlock *block = &runner->program->blocks.at[wave->executor->block];
    bool interleaves = runner->launch->shape.schedule == SCHEDULE_INTERLEAVED;
    for (bool yields = false; wave->at < block->insts.count; wave->at++) {
        const WaveInst *inst = &block->insts.at[wave->at];
        if (yields || runner->outcome.end || (inst->op == OP_BARRIER && !pass_barrier(wave, inst)))
            return false;
        if (inst->op == OP_ATOMIC)
            wave->at = (inst = execute_atomic(wave, inst)) - block->insts.at;
        else if (inst->op == OP_SKIP_UNLESS)
            wave->at += is_needed(wave->executor, inst->in[0]) ? 0 : inst->imm;
        else
            execute(wave, inst);
        yields = interleaves && yields_after(wave, inst);
    }
    return !runner->outcome.end;
}

// Brent's method, on a hash of what steers machine code, once a wave has gone on for a while.
static bool repeats_for_ever(Wave *wave) {
    enum { FIRST_LOOK = 1024 };
    const Executor *executor = wave->executor;
    const IndexVec *steering = &wave->runner->prepared.steering;
    uint64_t count = ++wave->blocks_run, state = 0;
    bool is_new_look = !(count & (count - 1));
    if (!steering->count || count < FIRST_LOOK ||
        !(is_new_look || executor->block == wave->earlier_block) ||
        executor->active != (LaneMask)bits_ones(wave_size_of(wave->runner)))
        return false;
    VEC_EACH (reg, *steering) {
        const uint64_t *words = register_words(executor, *reg);
        for (unsigned i = 0; i < words_for(wave_width(executor->program, *reg)); i++)
            state =
                i % MAX_LANES < wave_size_of(wave->runner) ? hash_combine(state, words[i]) : state;
    }
    if (!is_new_look)
        return state == wave->earlier_state;
    wave->earlier_block = executor->block;
    wave->earlier_state = state;
    return false;
}

static void leave_block(Wave *wave) {
    Executor *executor = wave->executor;
    Runner *runner = wave->runner;
    const WaveBlock *block = &runner->program->blocks.at[executor->block];
    uint32_t origin = block->insts.count ? VEC_LAST(block->insts).origin : 0;
    LaneMask tainted =
        block->exit == EXIT_BRANCH ? executor->taints[block->condition] & executor->active : 0;
    runner->outcome.steps += block->insts.count + 1;
    if (tainted)
        end_run(wave, END_TAINTED, __builtin_ctzll(tainted), origin, NULL);
    else if ((runner->outcome.ran_out = runner->outcome.steps > runner->options.step_limit))
        end_run(wave, END_UNFINISHED, 0, origin, "the limit of steps or of time");
    else if (repeats_for_ever(wave))
        end_run(wave, END_ENDLESS, 0, origin, "a loop whose state repeats");
    else if (block->exit == EXIT_RETURN)
        store_results(wave);
    executor_leave_block(executor);
    wave->in_block = false;
}

bool resume_wave(Wave *wave) {
    const LaunchOutcome *outcome = &wave->runner->outcome;
    uint64_t steps = outcome->steps;
    uint32_t at = wave->at;
    bool was_waiting = wave->is_waiting;
    while (!outcome->end && outcome->steps - steps < TURN_STEPS) {
        if (!wave->in_block) {
            wave->at = 0;
            wave->in_block = executor_enter_block(wave->executor);
            wave->is_done = !wave->in_block;
        }
        if (wave->is_done) {
            release_barrier(wave);
            break;
        }
        if (!run_block(wave))
            break;
        leave_block(wave);
    }
    return !was_waiting || wave->is_done || at != wave->at || steps != outcome->steps;
}
