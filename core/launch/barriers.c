// The group's barrier, which waves signal and then wait for, and the barrier within a wave.
#include "core/launch/state.h"

static const char *const partial = "a barrier that only some work-items of the group reach";

static unsigned index_of(const Wave *wave) {
    return wave->first % WAVE_GROUP_LIMIT / wave_size_of(wave->runner);
}

// Hardware does not wait for a wave that has ended. In IR, every work-item must come.
void release_barrier(Wave *wave) {
    Runner *runner = wave->runner;
    Group *group = wave->group;
    Wave *waiting = NULL;
    const Wave *absent = NULL;
    for (unsigned i = 0; i < group->wave_count; i++) {
        Wave *other = group->waves[i];
        if (other->signals > group->barriers)
            waiting = other;
        else if (other->is_done)
            absent = other;
        else
            return;
    }
    if (!waiting)
        return;
    if (absent && !runner->program->is_machine_code)
        end_run(waiting, END_DIVERGED, 0, waiting->barrier_origin, partial);
    uint32_t time = ++runner->clock, earliest = time;
    for (unsigned i = 0; i < group->wave_count; i++) {
        group->released[i] =
            group->waves[i]->signals > group->barriers ? group->signalled_at[i] : time;
        earliest = MIN(earliest, group->released[i]);
    }
    group->barriers++;
    // Between a signal and its wait, a wave may have done more.
    group->all_released = group->is_split && runner->is_source ? earliest : time;
    log_barrier(runner, group, group->all_released);
}

static void signal_barrier(Wave *wave, const WaveInst *inst) {
    Runner *runner = wave->runner;
    LaneMask missing = wave->options.lanes & ~wave->executor->active;
    if (missing)
        end_run(wave, END_DIVERGED, __builtin_ctzll(missing), inst->origin, partial);
    wave->signals++;
    wave->barrier_origin = inst->origin;
    wave->group->signalled_at[index_of(wave)] = ++runner->clock;
    wave->group->is_split = inst->imm == BARRIER_SIGNAL;
    release_barrier(wave);
}

// The barrier of a group of one wave does nothing.
static bool wait_at_barrier(Wave *wave) {
    const Group *group = wave->group;
    if (group->barriers <= wave->waits)
        return group->wave_count == 1 && wave->runner->program->is_machine_code;
    wave->waits++;
    wave->group_ordered = group->all_released;
    for (unsigned i = 0; i < group->wave_count; i++)
        wave->ordered[i] = group->released[i];
    return true;
}

static void meet_in_wave(Wave *wave) {
    LaneMask lanes = wave->executor->active;
    uint32_t time = wave->last_met = ++wave->runner->clock;
    if (lanes == wave->options.lanes)
        wave->wave_ordered = time;
    EACH_LANE (lane, lanes) {
        wave->met[lane] = lanes;
        wave->met_at[lane] = time;
    }
}

// Even the last wave to come lets the others go first, so that their order stays the schedule's.
bool pass_barrier(Wave *wave, const WaveInst *inst) {
    if (inst->imm == BARRIER_WAVE) {
        meet_in_wave(wave);
        return true;
    }
    if (wave->is_waiting) {
        wave->is_waiting = !wait_at_barrier(wave);
        return !wave->is_waiting;
    }
    if (inst->imm != BARRIER_WAIT)
        signal_barrier(wave, inst);
    wave->barrier_origin = inst->origin;
    wave->is_waiting = inst->imm != BARRIER_SIGNAL;
    return !wave->is_waiting;
}
