// What releases and acquires order. A run only logs them; when barriers do not explain an access,
// the log is read backwards from the worker that makes it. LangRef, "Atomic Memory Ordering
// Constraints".
#include "core/launch/state.h"

static void append(Runner *runner, SyncEvent event) {
    if (runner->prepared.has_atomics && runner->options.finds_races)
        VEC_PUSH(runner->log, event);
}

void pass_fence(Wave *wave, uint32_t imm) {
    Runner *runner = wave->runner;
    uint32_t time = ++runner->clock;
    uint8_t scope = imm >> 8;
    EACH_LANE (lane, runner->prepared.has_atomics ? wave->executor->active : 0) {
        for (unsigned within = 0; imm & ORDER_RELEASES && within <= scope; within++)
            wave->released_at[lane][within] = time;
        if (imm & ORDER_ACQUIRES && wave->has_read_atomically >> lane & 1) {
            append(runner,
                   (SyncEvent){SYNC_ACQUIRE_FENCE, wave->first + lane, time, .scope = scope});
            runner->has_acquired = true;
        }
    }
}

void log_barrier(Runner *runner, const Group *group, uint32_t time) {
    append(runner, (SyncEvent){SYNC_BARRIER, group->index * WAVE_GROUP_LIMIT, .time = time});
}

void log_atomic(const Touch *touch, uint64_t location, SyncKind kind) {
    Wave *wave = touch->wave;
    Runner *runner = wave->runner;
    SyncEvent event = {kind, wave->first + touch->lane, ++runner->clock, .location = location,
                       .scope = wave->atomic >> 8};
    if (kind == SYNC_READ) {
        event.acquires = wave->atomic & ORDER_ACQUIRES;
        runner->has_acquired |= event.acquires;
        wave->has_read_atomically |= lane_bit(touch->lane);
    }
    for (unsigned scope = 0; kind != SYNC_READ && scope <= event.scope; scope++)
        event.released_at[scope] =
            wave->atomic & ORDER_RELEASES ? event.time + 1 : wave->released_at[touch->lane][scope];
    append(runner, event);
}

static uint32_t time_at(const WordMap *times, uint64_t key) {
    return GPOINTER_TO_UINT(word_map_get(times, key));
}

static void raise_to(WordMap *times, uint64_t key, uint32_t time) {
    if (time > time_at(times, key))
        word_map_set(times, key, GUINT_TO_POINTER(time));
}

static uint32_t known_until(const Knowledge *knowledge, Worker worker) {
    return MAX(time_at(&knowledge->workers, worker),
               time_at(&knowledge->groups, worker / WAVE_GROUP_LIMIT));
}

typedef struct {
    Knowledge *knowledge;
    WordMap members;   // by group: the latest that is known of any of its workers
    WordMap fences;    // by worker: the scope, plus one, of an acquire fence that is known
    WordMap locations; // by location and audience: the sweep itself, while its releases are known
} Sweep;

// Those within a scope of a worker have the same number.
static uint64_t audience(const Runner *runner, const SyncEvent *event, WaveScope scope) {
    const uint32_t sizes[] = {1, wave_size_of(runner), WAVE_GROUP_LIMIT, UINT32_MAX};
    return event->location + 4 * (uint64_t)(event->worker / sizes[scope]) + scope;
}

static void learn(Sweep *sweep, Worker worker, uint32_t time) {
    raise_to(&sweep->knowledge->workers, worker, time);
    raise_to(&sweep->members, worker / WAVE_GROUP_LIMIT, time);
}

static void sweep_event(const Runner *runner, Sweep *sweep, const SyncEvent *event) {
    uint32_t group = event->worker / WAVE_GROUP_LIMIT;
    bool is_known = known_until(sweep->knowledge, event->worker) > event->time;
    if (event->kind == SYNC_BARRIER) {
        if (time_at(&sweep->members, group) > event->time)
            raise_to(&sweep->knowledge->groups, group, event->time);
    } else if (event->kind == SYNC_ACQUIRE_FENCE) {
        raise_to(&sweep->fences, event->worker, is_known ? event->scope + 1 : 0);
    } else if (event->kind == SYNC_READ) {
        unsigned scopes = is_known && event->acquires ? event->scope + 1u
                                                      : time_at(&sweep->fences, event->worker);
        for (WaveScope scope = 0; scope < scopes; scope++)
            word_map_set(&sweep->locations, audience(runner, event, scope), sweep);
    } else {
        for (WaveScope scope = 0; scope <= SCOPE_LAUNCH; scope++) {
            uint64_t key = audience(runner, event, scope);
            if (word_map_get(&sweep->locations, key) != sweep)
                continue;
            learn(sweep, event->worker, event->released_at[scope]);
            if (event->kind == SYNC_STORE)
                word_map_set(&sweep->locations, key, sweep->knowledge);
        }
    }
}

void knowledge_clear(Knowledge *knowledge) {
    word_map_clear(&knowledge->workers);
    word_map_clear(&knowledge->groups);
    *knowledge = (Knowledge){0};
}

static void find_knowledge(Runner *runner, Worker worker) {
    Knowledge *knowledge = &runner->knowledge;
    if (knowledge->worker == worker && knowledge->events == runner->log.count)
        return;
    knowledge_clear(knowledge);
    *knowledge = (Knowledge){worker, .events = runner->log.count};
    Sweep sweep = {.knowledge = knowledge};
    learn(&sweep, worker, UINT32_MAX);
    for (uint32_t at = runner->log.count; at--;)
        sweep_event(runner, &sweep, &runner->log.at[at]);
    runner->outcome.steps += runner->log.count;
    word_map_clear(&sweep.members);
    word_map_clear(&sweep.fences);
    word_map_clear(&sweep.locations);
}

bool is_ordered_by_atomics(Runner *runner, Worker worker, const Stamp *stamp) {
    find_knowledge(runner, worker);
    const Knowledge *knowledge = &runner->knowledge;
    return stamp->time < (stamp->spread == SPREAD_WORKER ? known_until(knowledge, stamp->worker)
                          : stamp->spread == SPREAD_LAUNCH
                              ? 0
                              : time_at(&knowledge->groups, stamp->worker / WAVE_GROUP_LIMIT));
}
