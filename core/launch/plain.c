// Nearly every access is of plain bytes that barriers have put in order. These are done a page at a
// time, with the same effect as access.c has lane by lane.
#include "core/launch/access.h"

// What the lanes of one access have in common.
typedef struct {
    const WaveAccess *access;
    const uint64_t *restrict addresses;
    Stamp stamp; // of lane 0
    uint32_t group_ordered, last_met, wave_size;
    bool is_watched;
} Sweep;

static Sweep begin_sweep(const Wave *wave, const WaveInst *inst) {
    const Runner *runner = wave->runner;
    const WaveAccess *access = &runner->program->accesses.at[inst->imm];
    // After a split barrier, each wave's accesses are ordered up to its own signal.
    uint32_t group_ordered = wave->group_ordered;
    for (unsigned i = 0; wave->group->is_split && i < wave->group->wave_count; i++)
        group_ordered = MIN(group_ordered, wave->ordered[i]);
    return (Sweep){access,
                   register_words(wave->executor, inst->in[1]),
                   {runner->clock, wave->first, inst->origin,
                    .spread = runner->program->is_machine_code ? SPREAD_WAVE : SPREAD_WORKER},
                   group_ordered,
                   wave->last_met,
                   wave_size_of(runner),
                   access->plane == PLANE_DATA && is_watched(wave, access)};
}

// Whether it was the lane's own, or came before its last barrier.
INLINED bool is_plainly_ordered(const Sweep *sweep, unsigned lane, const Stamp *stamp) {
    unsigned spread = spread_between(sweep->wave_size, sweep->stamp.worker + lane, stamp);
    return !stamp->time || spread == SPREAD_WORKER ||
           (spread != SPREAD_LAUNCH && stamp->time < sweep->group_ordered);
}

// Returns false if note_read() must see it.
INLINED bool note_plain_read(const Sweep *sweep, unsigned lane, Shadow *shadow, bool is_settled) {
    if (!is_settled && !is_plainly_ordered(sweep, lane, &shadow->write))
        return false;
    Worker worker = sweep->stamp.worker + lane;
    Stamp *read = &shadow->read;
    // Then other lanes of its wave have just said all that this would.
    if (read->time == sweep->stamp.time && (worker ^ read->worker) < sweep->wave_size &&
        read->spread && !read->reach)
        return true;
    unsigned spread = spread_between(sweep->wave_size, worker, read);
    bool supersedes = !read->time || (spread != SPREAD_LAUNCH && read->time < sweep->group_ordered);
    if (!supersedes && read->time < sweep->last_met)
        return false;
    *read = (Stamp){sweep->stamp.time, worker, sweep->stamp.origin,
                    .spread = MAX(sweep->stamp.spread, supersedes ? SPREAD_WORKER : spread)};
    return true;
}

// Whether the lanes all reach one object, whose own masks already say that their class is fine.
static bool passes_class_check(const Wave *wave, const WaveInst *inst, LaneMask lanes) {
    const Runner *runner = wave->runner;
    unsigned own = runner->program->accesses.at[inst->imm].alias_class;
    if (!lanes || !runner->program->interface->disjoint_classes[own])
        return true;
    const uint64_t *objects = register_words(wave->executor, inst->in[0]);
    uint64_t object = objects[__builtin_ctzll(lanes)];
    const uint64_t *whole = word_map_get(&runner->object_classes, object);
    return whole && !whole[IS_FINE] && whole[inst->op == OP_STORE ? STORED : LOADED] >> own & 1 &&
           !(lanes_outside(objects, object, 1) & lanes);
}

INLINED bool has_plain_shadows(const Page *page, unsigned bytes) {
    return page->shadows && !page->atomic_shadows && bytes % (1U << page->granule_bits) == 0;
}

INLINED uint64_t flags_at(const Page *page, unsigned at, unsigned bytes) {
    return get_bytes(page->flags + at, MIN(bytes, 8)) |
           (bytes > 8 ? get_bytes(page->flags + at + 8, bytes - 8) : 0);
}

// Two lanes that read one place say all that more would, and one does for machine code.
INLINED LaneMask telling_lanes(const Sweep *sweep, LaneMask lanes) {
    uint8_t readers[PAGE_SIZE_BYTES] = {0};
    unsigned enough = sweep->stamp.spread ? 1 : 2;
    LaneMask telling = 0;
    EACH_LANE (lane, lanes)
        if (readers[sweep->addresses[lane] % PAGE_SIZE_BYTES]++ < enough)
            telling |= lane_bit(lane);
    return telling;
}

INLINED void gather(const Sweep *sweep, const Page *page, uint64_t *restrict result, LaneMask lanes,
                    unsigned bytes) {
    if (lanes == UINT64_MAX && bytes <= 8) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            result[lane] = get_bytes(page->data + sweep->addresses[lane] % PAGE_SIZE_BYTES, bytes);
        return;
    }
    EACH_LANE (lane, lanes) {
        unsigned at = sweep->addresses[lane] % PAGE_SIZE_BYTES;
        result[lane] = get_bytes(page->data + at, MIN(bytes, 8));
        if (bytes > 8)
            result[MAX_LANES + lane] = get_bytes(page->data + at + 8, bytes - 8);
    }
}

// The lanes lie in the page. Returns those that are left.
INLINED LaneMask load_from_page(const Sweep *sweep, const Page *page, uint64_t *restrict result,
                                LaneMask lanes, unsigned bytes) {
    WavePlane plane = sweep->access->plane;
    bool watches = sweep->is_watched && !page->owner;
    if (watches && !has_plain_shadows(page, bytes))
        return lanes;
    LaneMask telling = lanes & (lanes - 1) ? telling_lanes(sweep, lanes) : lanes;
    unsigned places = 0;
    uint64_t flags = 0;
    if (plane == PLANE_DATA)
        gather(sweep, page, result, lanes, bytes);
    EACH_LANE (lane, telling) {
        unsigned at = sweep->addresses[lane] % PAGE_SIZE_BYTES;
        flags |= flags_at(page, at, bytes);
        places |= at;
    }
    unsigned unusual = plane == PLANE_DATA ? BYTE_BOUNDED | BYTE_UNSET : plane_flags[plane];
    unsigned bits = page->granule_bits;
    if (flags & (unusual | BYTE_TAINTED) * each_byte || (watches && places % (1U << bits)))
        return lanes;
    bool is_settled = !page->written_at || page->written_at < sweep->group_ordered;
    EACH_LANE (lane, watches ? telling : 0) {
        Shadow *shadows = &page->shadows[sweep->addresses[lane] % PAGE_SIZE_BYTES >> bits];
        for (unsigned i = 0; i < bytes >> bits; i++)
            if (!note_plain_read(sweep, lane, &shadows[i], is_settled))
                return lanes & -lane_bit(lane);
    }
    return 0;
}

VECTORISED static LaneMask load_by_page(Wave *wave, const WaveInst *inst, LaneMask lanes) {
    const uint64_t *objects = register_words(wave->executor, inst->in[0]);
    uint64_t *result = register_words(wave->executor, inst->result);
    const Sweep sweep = begin_sweep(wave, inst);
    const uint64_t *addresses = sweep.addresses;
    unsigned bytes = sweep.access->bytes;
    LaneMask others = lanes & lanes_outside(objects, objects[__builtin_ctzll(lanes)], 1);
    wave->runner->outcome.steps += __builtin_popcountll(lanes) / LANES_IN_A_STEP;
    // Looking for the lanes that share a page is not worth it once few do.
    bool are_together = true;
    for (lanes &= ~others; lanes;) {
        unsigned lane = __builtin_ctzll(lanes), at = addresses[lane] % PAGE_SIZE_BYTES;
        const Page *page = find_page(wave, lane, objects[lane], addresses[lane]);
        LaneMask here = lane_bit(lane);
        if (at + bytes > PAGE_SIZE_BYTES) {
            others |= here;
        } else {
            if (are_together && !page->owner)
                here =
                    lanes & ~lanes_outside(addresses, page->address, PAGE_SIZE_BYTES - bytes + 1);
            are_together = here & (here - 1);
            others |= bytes == 4 ? load_from_page(&sweep, page, result, here, 4)
                                 : load_from_page(&sweep, page, result, here, bytes);
        }
        lanes &= ~here;
    }
    return others;
}

LaneMask load_plain(Wave *wave, const WaveInst *inst, LaneMask when) {
    const Runner *runner = wave->runner;
    const WaveAccess *access = &runner->program->accesses.at[inst->imm];
    if (wave->in_atomic || runner->options.doubts_races || runner->options.doubts_atomics ||
        runner->lists_reads || access->region == REGION_CONSTANT ||
        access->plane == PLANE_PROVENANCE ||
        (access->plane == PLANE_DATA && !passes_class_check(wave, inst, when)))
        return wave->executor->active;
    write_all(wave->executor, inst->result, 0);
    if (!when)
        return 0;
    // A scalar load has one address. For machine code, one lane stands for its wave in a race.
    const uint64_t *addresses = register_words(wave->executor, inst->in[1]);
    unsigned leader = __builtin_ctzll(when);
    if (runner->program->is_machine_code && access->plane == PLANE_DATA &&
        when == wave->executor->active && !wave_is_private_address(addresses[leader]) &&
        !wave_is_local(register_words(wave->executor, inst->in[0])[leader]) &&
        !(lanes_outside(addresses, addresses[leader], 1) & when) &&
        !load_by_page(wave, inst, lane_bit(leader))) {
        write_all(wave->executor, inst->result, read_lane(wave->executor, inst->result, leader));
        return 0;
    }
    return load_by_page(wave, inst, when);
}

// Returns false, having changed nothing, if note_write() must see it.
INLINED bool note_plain_write(const Sweep *sweep, unsigned lane, Page *page, unsigned at,
                              unsigned bytes) {
    unsigned bits = page->granule_bits;
    if (!has_plain_shadows(page, bytes) || at % (1U << bits))
        return false;
    Shadow *shadows = &page->shadows[at >> bits];
    for (unsigned i = 0; i < bytes >> bits; i++)
        if (!is_plainly_ordered(sweep, lane, &shadows[i].write) ||
            !is_plainly_ordered(sweep, lane, &shadows[i].read))
            return false;
    for (unsigned i = 0; i < bytes >> bits; i++)
        shadows[i].write = (Stamp){sweep->stamp.time, sweep->stamp.worker + lane,
                                   sweep->stamp.origin, .bytes = bytes};
    page->written_at = is_lds_address(page->address) ? sweep->stamp.time : UINT32_MAX;
    return true;
}

// The last lane's value stays, so all that follow an unusual one are left with it.
LaneMask store_plain(Wave *wave, const WaveInst *inst, LaneMask when) {
    const Executor *executor = wave->executor;
    const Sweep sweep = begin_sweep(wave, inst);
    Reg value = inst->in[3];
    unsigned bytes = sweep.access->bytes;
    if (wave->in_atomic || wave->runner->options.doubts_atomics ||
        sweep.access->plane != PLANE_DATA || bytes > 8 ||
        wave_width(executor->program, value) != 8 * bytes ||
        (executor->taints[value] | (wave->bounded ? wave->bounded[value] : 0)) & when ||
        !passes_class_check(wave, inst, when))
        return when;
    const uint64_t *objects = register_words(executor, inst->in[0]);
    const uint64_t *values = register_words(executor, value);
    Page *page = NULL;
    EACH_LANE (lane, when) {
        uint64_t address = sweep.addresses[lane];
        unsigned at = address % PAGE_SIZE_BYTES;
        if (!page || page->owner || page->object != objects[lane] || page->address != address - at)
            page = find_page(wave, lane, objects[lane], address);
        if (at + bytes > PAGE_SIZE_BYTES || flags_at(page, at, bytes) & BYTE_CONSTANT * each_byte ||
            (sweep.is_watched && !page->owner && !note_plain_write(&sweep, lane, page, at, bytes)))
            return when & -lane_bit(lane);
        put_bytes(page->data + at, bytes, values[lane]);
        put_bytes(page->flags + at, bytes, BYTE_WRITTEN * each_byte);
        page->is_written = true;
        wave->runner->outcome.steps++;
    }
    return 0;
}
