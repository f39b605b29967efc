// Finds races, and atomics that meet in an order which nothing fixes. In IR each work-item is a
// thread. In machine code, one wave's accesses are in order.
#include "core/launch/state.h"
#include "core/support/rng.h"

enum { COARSE_BITS = 2 };
// What `contended` holds: whether all the updates of a location give the same in any order.
enum { COMMUTING = 1, NOT_COMMUTING };

static inline unsigned wave_index(const Runner *runner, Worker worker) {
    return worker % WAVE_GROUP_LIMIT >> __builtin_ctz(wave_size_of(runner));
}

static inline Spread spread_from(const Touch *touch, const Stamp *stamp) {
    return spread_between(wave_size_of(touch->wave->runner), touch->wave->first + touch->lane,
                          stamp);
}

// By program order and barriers, which are the same in every run.
static inline bool is_ordered(const Touch *touch, const Stamp *stamp) {
    const Wave *wave = touch->wave;
    Spread spread = spread_from(touch, stamp);
    if (!stamp->time || spread == SPREAD_WORKER)
        return true;
    if (spread == SPREAD_LAUNCH)
        return false;
    if (stamp->time < (stamp->spread == SPREAD_GROUP
                           ? wave->group_ordered
                           : wave->ordered[wave_index(wave->runner, stamp->worker)]))
        return true;
    return spread == SPREAD_WAVE &&
           (wave->runner->program->is_machine_code || stamp->time < wave->wave_ordered ||
            (stamp->spread == SPREAD_WORKER && stamp->time < wave->met_at[touch->lane] &&
             wave->met[touch->lane] >> (stamp->worker - wave->first) & 1));
}

static inline unsigned reach_of(const Wave *wave) {
    return wave->in_atomic ? wave->atomic >> 8 & 0xff : 0;
}

// Spreads and scopes count alike.
static bool are_both_atomic(const Touch *touch, const Stamp *stamp) {
    return MIN(reach_of(touch->wave), stamp->reach) >= spread_from(touch, stamp);
}

static uint64_t location_of(const Page *page, unsigned at) {
    return hash_combine(page->object, (page->address + at) >> COARSE_BITS);
}

// For a source, any read of the location is in doubt, since a stamp may stand for many. For a
// target, only the read that is known to race.
static uint64_t racing_read(const Touch *touch, unsigned at, Worker worker, uint32_t origin,
                            uint32_t time) {
    uint64_t location = location_of(touch->page, at);
    return touch->wave->runner->is_source
               ? location
               : hash_combine(hash_combine(location + at, worker), (uint64_t)origin << 32 | time);
}

static Shadow *shadows_for(const Touch *touch) {
    Page *page = touch->page;
    unsigned bits = (touch->at | touch->bytes) % (1 << COARSE_BITS) ? 0 : COARSE_BITS;
    if (page->shadows && page->granule_bits <= bits)
        return page->shadows;
    g_autofree Shadow *coarse = page->shadows;
    page->shadows = g_new0(Shadow, PAGE_SIZE_BYTES >> bits);
    page->granule_bits = bits;
    for (unsigned at = 0; coarse && at < PAGE_SIZE_BYTES; at++)
        page->shadows[at] = coarse[at >> COARSE_BITS];
    return page->shadows;
}

// Returns false if a release and an acquire order the two after all.
static bool report_race(const Touch *touch, unsigned at, const Stamp *stamp, bool stamp_writes,
                        bool writes) {
    Runner *runner = touch->wave->runner;
    Worker worker = touch->wave->first + touch->lane;
    if (runner->has_acquired && is_ordered_by_atomics(runner, worker, stamp))
        return false;
    bool is_certain =
        worker != stamp->worker &&
        (stamp->spread == SPREAD_WORKER || !(runner->has_acquired || touch->wave->group->is_split));
    bool is_fatal = stamp_writes && writes && runner->is_source;
    if (!runner->outcome.has_race || (is_fatal && !runner->outcome.end))
        runner->outcome.race = (Race){touch->page->object,
                                      touch->page->address + at,
                                      {stamp->worker, stamp->origin, stamp_writes},
                                      {worker, touch->origin, writes},
                                      is_certain};
    runner->outcome.has_race = true;
    if (is_fatal)
        end_run(touch->wave, END_RACED, touch->lane, touch->origin, NULL);
    else if (runner->is_source || (is_certain && !runner->program->is_machine_code))
        word_map_set(&runner->raced,
                     writes ? racing_read(touch, at, stamp->worker, stamp->origin, stamp->time)
                            : racing_read(touch, at, worker, touch->origin, runner->clock),
                     runner);
    return true;
}

static void note_contention(const Touch *touch, unsigned at, bool commutes) {
    Runner *runner = touch->wave->runner;
    uint64_t location = location_of(touch->page, at);
    uintptr_t known = (uintptr_t)word_map_get(&runner->contended, location);
    word_map_set(&runner->contended, location,
                 GSIZE_TO_POINTER(MAX(known, commutes ? COMMUTING : NOT_COMMUTING)));
    runner->outcome.has_contention = true;
}

static uintptr_t doubted_contention(const Touch *touch, unsigned at) {
    const Runner *runner = touch->wave->runner;
    return runner->options.doubts_atomics && touch->wave->in_atomic
               ? (uintptr_t)word_map_get(&runner->contended, location_of(touch->page, at))
               : 0;
}

static inline void restamp(const Touch *touch, Stamp *stamp, bool supersedes) {
    const Wave *wave = touch->wave;
    Stamp new = {wave->runner->clock, wave->first + touch->lane,
                 touch->origin,       SPREAD_WORKER,
                 reach_of(wave),      wave->in_atomic ? wave->atomic >> 16 : 0,
                 touch->bytes};
    if (!supersedes) {
        new.spread = spread_from(touch, stamp);
        new.reach = MIN(new.reach, stamp->reach);
    }
    *stamp = new;
}

static void extend_history(const Touch *touch, Shadow *shadow, SyncKind kind) {
    Wave *wave = touch->wave;
    // An update has been counted when it read.
    if (kind != SYNC_UPDATE) {
        // The sides lay LDS out differently.
        uint64_t place =
            is_lds_address(touch->page->address) ? 0 : touch->page->address + touch->at;
        shadow->history = hash_combine(shadow->history + place, wave->first + touch->lane);
        wave->runner->outcome.atomic_order += shadow->history;
    }
    log_atomic(touch, location_of(touch->page, touch->at), kind);
}

uint64_t note_read(const Touch *touch) {
    Wave *wave = touch->wave;
    const Runner *runner = wave->runner;
    Shadow *shadows = shadows_for(touch);
    unsigned bits = touch->page->granule_bits;
    uint64_t doubted = 0;
    if (wave->in_atomic)
        extend_history(touch, &shadows[touch->at >> bits], SYNC_READ);
    for (unsigned at = touch->at; at < touch->at + touch->bytes; at += 1 << bits) {
        Shadow *shadow = &shadows[at >> bits];
        if (!is_ordered(touch, &shadow->write)) {
            if (are_both_atomic(touch, &shadow->write))
                note_contention(touch, at, true);
            else
                report_race(touch, at, &shadow->write, true, false);
        }
        restamp(touch, &shadow->read, is_ordered(touch, &shadow->read));
        uintptr_t contention = doubted_contention(touch, at);
        // The update of a commuting one is right whatever it read; only its result is in doubt.
        bool is_update = contention == COMMUTING && wave->atomic >> 16;
        wave->doubts_atomic_result |= is_update;
        if ((contention && !is_update) ||
            (runner->options.doubts_races &&
             word_map_get(&runner->raced, racing_read(touch, at, wave->first + touch->lane,
                                                      touch->origin, runner->clock))))
            doubted |= (uint64_t)bits_ones(8 << bits) << 8 * (at - touch->at);
    }
    return doubted;
}

bool note_write(const Touch *touch, bool changes) {
    const Wave *wave = touch->wave;
    Shadow *shadows = shadows_for(touch);
    unsigned bits = touch->page->granule_bits;
    bool is_doubted = false;
    if (wave->in_atomic)
        extend_history(touch, &shadows[touch->at >> bits],
                       wave->has_loaded ? SYNC_UPDATE : SYNC_STORE);
    touch->page->written_at =
        is_lds_address(touch->page->address) ? wave->runner->clock : UINT32_MAX;
    for (unsigned at = touch->at; at < touch->at + touch->bytes; at += 1 << bits) {
        Shadow *shadow = &shadows[at >> bits];
        const Stamp *last = &shadow->write;
        bool supersedes = is_ordered(touch, last);
        if (!supersedes && are_both_atomic(touch, last))
            note_contention(touch, at,
                            last->family && last->family == wave->atomic >> 16 &&
                                last->bytes == touch->bytes);
        else if (!supersedes && (changes || last->reach || wave->in_atomic))
            supersedes = !report_race(touch, at, last, true, true);
        if (!is_ordered(touch, &shadow->read)) {
            if (are_both_atomic(touch, &shadow->read))
                note_contention(touch, at, true);
            else
                report_race(touch, at, &shadow->read, false, true);
        }
        restamp(touch, &shadow->write, supersedes);
        is_doubted |= doubted_contention(touch, at) == NOT_COMMUTING;
    }
    return is_doubted;
}

bool page_last_access(const Page *page, unsigned at, bool writes, Accessor *accessor) {
    const Shadow *shadow = page->shadows ? &page->shadows[at >> page->granule_bits] : &(Shadow){0};
    const Stamp *stamp = writes ? &shadow->write : &shadow->read;
    *accessor = (Accessor){stamp->worker, stamp->origin, writes};
    return stamp->time;
}
