// Finds races, and atomics that meet in an order which nothing fixes. In IR each work-item is a
// thread. In machine code, one wave's accesses are in order.
#include "core/launch/state.h"
#include "core/support/rng.h"

enum { COARSE_BITS = 2 };

// What `contended` holds for a location. A later one outranks an earlier one.
enum {
    COMMUTING = 1, // its atomic updates give the same in any order
    NOT_COMMUTING,
    GUARDED, // its plain accesses are ordered by atomics, as they happened to meet
};

// One granule of a touch.
typedef struct {
    const Touch *touch;
    unsigned at;
    bool writes;
} Access;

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
    unsigned its_wave =
        stamp->worker % WAVE_GROUP_LIMIT >> __builtin_ctz(wave_size_of(wave->runner));
    if (stamp->time <
        (stamp->spread == SPREAD_GROUP ? wave->group_ordered : wave->ordered[its_wave]))
        return true;
    return spread == SPREAD_WAVE &&
           (wave->runner->program->is_machine_code || stamp->time < wave->wave_ordered ||
            (stamp->spread == SPREAD_WORKER && stamp->time < wave->met_at[touch->lane] &&
             wave->met[touch->lane] >> (stamp->worker - wave->first) & 1));
}

// Whether it is ordered before what any worker does from now on.
static bool is_past(const Touch *touch, const Stamp *stamp) {
    return !stamp->time || (stamp->time < touch->wave->group_ordered &&
                            (is_lds_address(touch->page->address) ||
                             volume_of(touch->wave->runner->launch->shape.grid) == 1));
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

// A target's read is in doubt only in the bytes that are known to race. For a source, any read of
// the location is, since a stamp may stand for many.
static uint64_t racing_read(const Touch *touch, unsigned at, const Stamp *read) {
    uint64_t location = location_of(touch->page, at);
    return touch->wave->runner->is_source ? location
                                          : hash_combine(hash_combine(location + at, read->worker),
                                                         (uint64_t)read->origin << 32 | read->time);
}

static inline Stamp stamp_of(const Touch *touch) {
    const Wave *wave = touch->wave;
    return (Stamp){wave->runner->clock, wave->first + touch->lane,
                   touch->origin,       SPREAD_WORKER,
                   reach_of(wave),      wave->in_atomic ? wave->atomic >> 16 : 0,
                   touch->bytes};
}

static void doubt_read(Access access, const Stamp *read) {
    const Touch *touch = access.touch;
    Runner *runner = touch->wave->runner;
    for (unsigned i = 0; i < 1U << touch->page->granule_bits; i++)
        word_map_set(&runner->raced, racing_read(touch, access.at + i, read), runner);
}

// Ones in the bytes of the granule that an earlier run has put in doubt.
static uint64_t doubted_bytes(Access access) {
    const Touch *touch = access.touch;
    Stamp read = stamp_of(touch);
    uint64_t doubted = 0;
    for (unsigned i = 0; i < 1U << touch->page->granule_bits; i++)
        if (word_map_get(&touch->wave->runner->raced, racing_read(touch, access.at + i, &read)))
            doubted |= (uint64_t)0xff << 8 * i;
    return doubted;
}

static Shadow *refined(Shadow *coarse) {
    Shadow *fine = coarse ? g_new(Shadow, PAGE_SIZE_BYTES) : NULL;
    for (unsigned at = 0; coarse && at < PAGE_SIZE_BYTES; at++)
        fine[at] = coarse[at >> COARSE_BITS];
    g_free(coarse);
    return fine;
}

static void make_shadows(const Touch *touch) {
    Page *page = touch->page;
    unsigned bits = (touch->at | touch->bytes) % (1 << COARSE_BITS) ? 0 : COARSE_BITS;
    if (!page->shadows || page->granule_bits > bits) {
        page->shadows =
            page->shadows ? refined(page->shadows) : g_new0(Shadow, PAGE_SIZE_BYTES >> bits);
        page->atomic_shadows = refined(page->atomic_shadows);
        for (WaveScope scope = 0; scope < SCOPE_LAUNCH; scope++)
            page->narrow_shadows[scope] = refined(page->narrow_shadows[scope]);
        page->granule_bits = bits;
    }
    if (touch->wave->in_atomic && !page->atomic_shadows) {
        page->atomic_shadows = g_new0(Shadow, PAGE_SIZE_BYTES >> page->granule_bits);
        page->histories = g_new0(uint64_t, PAGE_SIZE_BYTES >> COARSE_BITS);
    }
}

static void note_contention(Access access, uintptr_t how) {
    Runner *runner = access.touch->wave->runner;
    uint64_t location = location_of(access.touch->page, access.at);
    uintptr_t known = (uintptr_t)word_map_get(&runner->contended, location);
    word_map_set(&runner->contended, location, GSIZE_TO_POINTER(MAX(known, how)));
    runner->outcome.has_contention = true;
}

static uintptr_t doubted_contention(Access access) {
    const Runner *runner = access.touch->wave->runner;
    uintptr_t how = runner->options.doubts_atomics
                        ? (uintptr_t)word_map_get(&runner->contended,
                                                  location_of(access.touch->page, access.at))
                        : 0;
    return access.touch->wave->in_atomic || how == GUARDED ? how : 0;
}

// Whether the very access that the stamp names is one of those that nothing orders.
static bool is_certain_race(const Touch *touch, Stamp stamp, bool stamp_writes) {
    const Wave *wave = touch->wave;
    if (stamp.spread == SPREAD_WORKER)
        return true;
    stamp.spread = SPREAD_WORKER;
    return !wave->runner->has_acquired && !wave->group->is_split &&
           (stamp_writes ? stamp.worker != wave->first + touch->lane : !is_ordered(touch, &stamp));
}

static void report_race(Access access, const Stamp *stamp, bool stamp_writes) {
    const Touch *touch = access.touch;
    Runner *runner = touch->wave->runner;
    Worker worker = touch->wave->first + touch->lane;
    bool is_certain = is_certain_race(touch, *stamp, stamp_writes);
    bool is_fatal = stamp_writes && access.writes && runner->is_source;
    bool is_clearer = is_certain && !runner->outcome.race.is_certain;
    if (!runner->outcome.has_race || ((is_fatal || is_clearer) && !runner->outcome.end))
        runner->outcome.race = (Race){touch->page->object,
                                      touch->page->address + access.at,
                                      {stamp->worker, stamp->origin, stamp_writes},
                                      {worker, touch->origin, access.writes},
                                      is_certain};
    runner->outcome.has_race = true;
    if (!stamp_writes)
        word_map_set(&runner->overwritten, location_of(touch->page, access.at), runner);
    Stamp read = access.writes ? *stamp : stamp_of(touch);
    if (is_fatal)
        end_run(touch->wave, END_RACED, touch->lane, touch->origin, NULL);
    else if (runner->is_source || (is_certain && !runner->program->is_machine_code))
        doubt_read(access, &read);
}

// For an earlier access that conflicts with this one. Returns whether anything orders them.
static bool meet(Access access, const Stamp *stamp, bool stamp_writes) {
    const Touch *touch = access.touch;
    const Wave *wave = touch->wave;
    if (is_ordered(touch, stamp))
        return true;
    if (are_both_atomic(touch, stamp)) {
        bool commutes =
            !access.writes || !stamp_writes ||
            (stamp->family && stamp->family == wave->atomic >> 16 && stamp->bytes == touch->bytes);
        note_contention(access, commutes ? COMMUTING : NOT_COMMUTING);
        return false;
    }
    bool is_guarded = wave->runner->has_acquired &&
                      is_ordered_by_atomics(wave->runner, wave->first + touch->lane, stamp);
    if (is_guarded)
        note_contention(access, GUARDED);
    else
        report_race(access, stamp, stamp_writes);
    return is_guarded;
}

static inline void restamp(const Touch *touch, Stamp *stamp, bool supersedes) {
    const Wave *wave = touch->wave;
    Stamp new = stamp_of(touch);
    if (!supersedes)
        new.spread = spread_from(touch, stamp);
    // A third worker may meet the earlier one too.
    if (wave->in_atomic && !is_past(touch, stamp)) {
        new.reach = supersedes ? new.reach : MIN(new.reach, stamp->reach);
        new.family = new.family == stamp->family ? new.family : 0;
    }
    *stamp = new;
}

// An atomic stands for no earlier one of a narrower scope: others may meet it, and race with that.
static void restamp_atomic(Access access, bool supersedes) {
    const Touch *touch = access.touch;
    Page *page = touch->page;
    unsigned index = access.at >> page->granule_bits;
    Shadow *own = &page->atomic_shadows[index];
    Stamp *stamp = access.writes ? &own->write : &own->read;
    if (supersedes && stamp->reach < reach_of(touch->wave) && !is_past(touch, stamp)) {
        Shadow **narrow = &page->narrow_shadows[stamp->reach];
        if (!*narrow)
            *narrow = g_new0(Shadow, PAGE_SIZE_BYTES >> page->granule_bits);
        *(access.writes ? &(*narrow)[index].write : &(*narrow)[index].read) = *stamp;
    }
    restamp(touch, stamp, supersedes);
}

// A plain access needs none of these, since it races with the wider atomic too.
static void meet_narrow_atomics(Access access) {
    const Page *page = access.touch->page;
    for (WaveScope scope = 0; scope < SCOPE_LAUNCH; scope++) {
        if (!page->narrow_shadows[scope])
            continue;
        const Shadow *narrow = &page->narrow_shadows[scope][access.at >> page->granule_bits];
        meet(access, &narrow->write, true);
        if (access.writes)
            meet(access, &narrow->read, false);
    }
}

// The sides lay LDS out differently, so a location there is known by when it was first used. Two
// unordered loads may swap, so there the sides are never in one order.
static void extend_history(const Touch *touch, bool reads) {
    const Wave *wave = touch->wave;
    Runner *runner = wave->runner;
    uint64_t *history = &touch->page->histories[touch->at >> COARSE_BITS];
    if (!*history)
        *history = is_lds_address(touch->page->address) ? ++runner->atomic_locations
                                                        : touch->page->address + touch->at;
    *history = hash_combine(*history, 2 * (wave->first + touch->lane) + reads);
    runner->outcome.atomic_order +=
        *history + (wave->atomic & ORDER_UNORDERED && runner->is_source);
}

static void list_read(Access access) {
    const Touch *touch = access.touch;
    Page *page = touch->page;
    if (!word_map_get(&touch->wave->runner->overwritten, location_of(page, access.at)))
        return;
    if (!page->read_lists)
        page->read_lists = g_new0(ReadList, PAGE_SIZE_BYTES);
    for (unsigned i = 0; i < 1U << page->granule_bits; i++)
        VEC_PUSH(page->read_lists[access.at + i].reads, stamp_of(touch));
}

// A read that is ordered before this write can race with a later one only if this write does too.
// So few of those are kept, and the cost stays linear.
static void meet_listed_reads(Access access, ReadList *list) {
    enum { MOST_KEPT = 16 };
    uint32_t kept = 0;
    VEC_EACH (read, list->reads)
        if (meet(access, read, false) && kept < MOST_KEPT && !is_past(access.touch, read))
            list->reads.at[kept++] = *read;
    list->reads.count = kept;
}

uint64_t note_read(const Touch *touch) {
    Wave *wave = touch->wave;
    const Runner *runner = wave->runner;
    const Page *page = touch->page;
    make_shadows(touch);
    unsigned bits = page->granule_bits;
    uint64_t doubted = 0;
    if (wave->in_atomic) {
        extend_history(touch, true);
        log_atomic(touch, location_of(page, touch->at), SYNC_READ);
    }
    for (Access access = {touch, touch->at, false}; access.at < touch->at + touch->bytes;
         access.at += 1 << bits) {
        unsigned index = access.at >> bits;
        meet(access, &page->shadows[index].write, true);
        if (page->atomic_shadows)
            meet(access, &page->atomic_shadows[index].write, true);
        if (wave->in_atomic && page->atomic_shadows) {
            meet_narrow_atomics(access);
            restamp_atomic(access, is_ordered(touch, &page->atomic_shadows[index].read));
        } else {
            Stamp *own = &page->shadows[index].read;
            restamp(touch, own, is_ordered(touch, own));
        }
        if (runner->lists_reads)
            list_read(access);
        uintptr_t contention = doubted_contention(access);
        // The update of a commuting one is right whatever it read; only its result is in doubt.
        bool is_update = contention == COMMUTING && wave->atomic >> 16;
        wave->doubts_atomic_result |= is_update;
        uint64_t ones = contention && !is_update       ? (uint64_t)bits_ones(8 << bits)
                        : runner->options.doubts_races ? doubted_bytes(access)
                                                       : 0;
        doubted |= ones << 8 * (access.at - touch->at);
    }
    return doubted;
}

// Returns whether the value must be tainted.
static bool write_granule(Access access, bool changes) {
    const Touch *touch = access.touch;
    const Page *page = touch->page;
    bool is_atomic = touch->wave->in_atomic, follows = false;
    unsigned index = access.at >> page->granule_bits;
    Shadow *plain = &page->shadows[index];
    Shadow *atomic = page->atomic_shadows ? &page->atomic_shadows[index] : NULL;
    // Plain writes of one value may race.
    bool follows_plain =
        changes || is_atomic ? meet(access, &plain->write, true) : is_ordered(touch, &plain->write);
    meet(access, &plain->read, false);
    for (unsigned i = 0; page->read_lists && i < 1U << page->granule_bits; i++)
        meet_listed_reads(access, &page->read_lists[access.at + i]);
    if (atomic) {
        follows = meet(access, &atomic->write, true);
        meet(access, &atomic->read, false);
    }
    if (is_atomic && atomic) {
        meet_narrow_atomics(access);
        restamp_atomic(access, follows);
    } else {
        restamp(touch, &plain->write, follows_plain);
    }
    return doubted_contention(access) >= NOT_COMMUTING;
}

// LLVM widens an atomic on a byte to one on its word, which leaves the other bytes as they are.
static Touch changed_part(const Touch *touch, uint64_t changed) {
    const Wave *wave = touch->wave;
    Touch part = *touch;
    if (!wave->in_atomic || !wave->has_loaded || wave->runner->is_source ||
        wave->runner->program->is_machine_code)
        return part;
    unsigned first = changed ? __builtin_ctzll(changed) / 8 : 0;
    part.at += first;
    part.bytes = (bits_length(changed) + 7) / 8 - first;
    return part;
}

bool note_write(const Touch *whole, uint64_t changed) {
    const Wave *wave = whole->wave;
    Page *page = whole->page;
    Touch touch = changed_part(whole, changed);
    make_shadows(&touch);
    // An update has been counted when it read.
    if (wave->in_atomic && !wave->has_loaded)
        extend_history(whole, false);
    if (wave->in_atomic)
        log_atomic(whole, location_of(page, whole->at),
                   wave->has_loaded ? SYNC_UPDATE : SYNC_STORE);
    page->written_at = is_lds_address(page->address) ? wave->runner->clock : UINT32_MAX;
    bool is_doubted = false;
    for (Access access = {&touch, touch.at, true}; access.at < touch.at + touch.bytes;
         access.at += 1 << page->granule_bits)
        is_doubted |= write_granule(access, changed);
    return is_doubted;
}

bool page_last_access(const Page *page, unsigned at, bool writes, Accessor *accessor) {
    const Shadow *const kinds[] = {page->shadows, page->atomic_shadows};
    Stamp last = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && kinds[i]; i++) {
        const Shadow *shadow = &kinds[i][at >> page->granule_bits];
        const Stamp *stamp = writes ? &shadow->write : &shadow->read;
        last = stamp->time > last.time ? *stamp : last;
    }
    *accessor = (Accessor){last.worker, last.origin, writes};
    return last.time;
}
