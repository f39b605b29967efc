// Loads and stores, lane by lane, in pieces of up to eight bytes that lie in one page.
#include "core/launch/access.h"

// One lane's access as it goes on.
typedef struct {
    Touch touch;
    const WaveAccess *access;
    bool is_watched; // for races
    unsigned done;   // bytes
    Bits value, bounds[BOUND_PLANES];
    bool is_tainted, is_bounded;
} Transfer;

static void exclude(const Touch *touch, const char *reason) {
    end_run(touch->wave, END_UNFINISHED, touch->lane, touch->origin, reason);
}

// Each object first keeps one pair of masks, of the classes stored and loaded. Only if those clash
// is the run repeated with a pair for each four bytes.
static void check_classes(Transfer *transfer, bool stores) {
    enum { GRANULE = 4 };
    const Touch *touch = &transfer->touch;
    Runner *runner = touch->wave->runner;
    Page *page = touch->page;
    unsigned own = transfer->access->alias_class;
    uint64_t disjoint = runner->program->interface->disjoint_classes[own];
    uint64_t *whole = word_map_get(&runner->object_classes, page->object);
    if (!whole)
        word_map_set(&runner->object_classes, page->object, whole = g_new0(uint64_t, 3));
    if (whole[IS_FINE] && !page->classes)
        page->classes = g_malloc0_n(PAGE_SIZE_BYTES / GRANULE, sizeof *page->classes);
    for (unsigned at = touch->at / GRANULE; at <= (touch->at + touch->bytes - 1) / GRANULE; at++) {
        uint64_t *masks = whole[IS_FINE] && page->classes ? page->classes[at] : whole;
        bool clashes = (masks[STORED] | (stores ? masks[LOADED] : 0)) & disjoint;
        masks[stores ? STORED : LOADED] |= (uint64_t)1 << own;
        if (clashes && masks == whole)
            whole[IS_FINE] = runner->must_repeat = true;
        if (clashes)
            exclude(touch, "an access that its alias metadata rules out");
    }
}

// Outside memory has no provenance of its own: a pointer there is into whatever lies at it.
static unsigned provenance_at(Runner *runner, const Page *page, unsigned at) {
    if (page->flags[at] & BYTE_WRITTEN || !page->initial)
        return page->provenance ? page->provenance[at] : OBJECT_WILD;
    return launch_object_at(runner->launch, get_bytes(page->initial->data + at / 8 * 8, 8)).object;
}

static void load_bounds(Transfer *transfer, uint64_t data, uint64_t flags) {
    const Touch *touch = &transfer->touch;
    uint64_t bounded = (flags / BYTE_BOUNDED & each_byte) * 0xff;
    // See only_moves_bytes().
    transfer->is_tainted |= bounded && (touch->at | touch->bytes) % 2;
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++) {
        uint64_t own =
            bounded ? get_bytes(touch->page->bounds[plane] + touch->at, touch->bytes) : 0;
        if (plane == BOUND_TAG && !touch->wave->in_atomic)
            own = tags_after_load(own);
        if (!transfer->is_bounded)
            transfer->bounds[plane] = plane == BOUND_TAG ? 0 : transfer->value;
        transfer->bounds[plane] |= (Bits)blend(bounded, own, plane == BOUND_TAG ? 0 : data)
                                   << 8 * transfer->done;
    }
    transfer->is_bounded = true;
}

static void load_piece(Transfer *transfer) {
    const Touch *touch = &transfer->touch;
    const WaveAccess *access = transfer->access;
    Runner *runner = touch->wave->runner;
    Page *page = touch->page;
    uint64_t flags = get_bytes(page->flags + touch->at, touch->bytes);
    transfer->is_tainted |= (flags & BYTE_TAINTED * each_byte) != 0;
    if (access->plane != PLANE_DATA) {
        unsigned width = wave_cell_width(access->plane);
        for (unsigned i = 0; i < touch->bytes; i++)
            transfer->value |= (Bits)(access->plane == PLANE_PROVENANCE
                                          ? provenance_at(runner, page, touch->at + i)
                                          : (flags >> 8 * i & plane_flags[access->plane]) != 0)
                               << width * (transfer->done + i);
        return;
    }
    for (unsigned i = 0; flags & BYTE_UNSET * each_byte && i < touch->bytes; i++)
        runner_settle_byte(runner, page, touch->at + i, access->type);
    if (access->region == REGION_CONSTANT) {
        if (flags & BYTE_WRITTEN * each_byte)
            exclude(touch, "a load of constant memory that has changed");
        uint8_t *own = page->flags + touch->at;
        put_bytes(own, touch->bytes, get_bytes(own, touch->bytes) | BYTE_CONSTANT * each_byte);
    }
    uint64_t data = get_bytes(page->data + touch->at, touch->bytes);
    if (flags & BYTE_BOUNDED * each_byte || transfer->is_bounded)
        load_bounds(transfer, data, flags);
    uint64_t doubted = transfer->is_watched && !page->owner ? note_read(touch) : 0;
    transfer->is_tainted |= doubted && runner->is_source;
    // A plain read of the target that races gets other bits, which shows whether they matter.
    if (!runner->is_source && !touch->wave->in_atomic)
        data ^= doubted & each_byte;
    transfer->value |= (Bits)data << 8 * transfer->done;
}

static void store_cells(Transfer *transfer) {
    const Touch *touch = &transfer->touch;
    WavePlane plane = transfer->access->plane;
    Page *page = touch->page;
    if (plane == PLANE_PROVENANCE && !page->provenance) {
        page->provenance = g_new(uint16_t, PAGE_SIZE_BYTES);
        memset(page->provenance, 0xff, PAGE_SIZE_BYTES * sizeof *page->provenance);
    }
    for (unsigned i = 0; i < touch->bytes; i++) {
        unsigned cell = transfer->value >> wave_cell_width(plane) * (transfer->done + i);
        uint8_t *flags = &page->flags[touch->at + i];
        if (plane == PLANE_PROVENANCE)
            page->provenance[touch->at + i] = cell;
        *flags = (*flags & ~plane_flags[plane]) | (cell & 1 ? plane_flags[plane] : 0) |
                 (transfer->is_tainted ? BYTE_TAINTED : 0);
    }
}

// Returns the flags of the bytes that are part of a bounded float.
static uint64_t store_bounds(Transfer *transfer) {
    const Touch *touch = &transfer->touch;
    Page *page = touch->page;
    if (!page->bounds)
        page->bounds = g_malloc0_n(BOUND_PLANES, sizeof *page->bounds);
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++)
        put_bytes(page->bounds[plane] + touch->at, touch->bytes,
                  (uint64_t)(transfer->bounds[plane] >> 8 * transfer->done));
    uint64_t flags = 0;
    for (unsigned i = 0; i < touch->bytes; i++)
        flags |= (uint64_t)(page->bounds[BOUND_TAG][touch->at + i] ? BYTE_BOUNDED : 0) << 8 * i;
    return flags;
}

static uint64_t changed_bits(const Transfer *transfer, uint64_t data, uint64_t flags) {
    const Touch *touch = &transfer->touch;
    const Page *page = touch->page;
    uint64_t all = low_bytes(touch->bytes);
    if (transfer->is_tainted ||
        flags & (BYTE_TAINTED | BYTE_UNSET | BYTE_POISON | BYTE_UNDEF) * each_byte ||
        transfer->is_bounded != ((flags & BYTE_BOUNDED * each_byte) != 0))
        return all;
    if (transfer->is_bounded &&
        get_bytes(page->bounds[BOUND_TAG] + touch->at, touch->bytes) !=
            ((uint64_t)(transfer->bounds[BOUND_TAG] >> 8 * transfer->done) & all))
        return all;
    return get_bytes(page->data + touch->at, touch->bytes) ^ data;
}

// The data comes first, and leaves the bytes as defined ones; the other planes follow.
static void store_piece(Transfer *transfer) {
    const Touch *touch = &transfer->touch;
    Page *page = touch->page;
    if (transfer->access->plane != PLANE_DATA) {
        store_cells(transfer);
        page->is_written = true;
        return;
    }
    uint64_t data = (uint64_t)(transfer->value >> 8 * transfer->done) & low_bytes(touch->bytes);
    uint64_t flags = get_bytes(page->flags + touch->at, touch->bytes);
    if (flags & BYTE_CONSTANT * each_byte)
        exclude(touch, "a store to memory that was loaded as constant");
    bool is_tainted = transfer->is_tainted;
    if (transfer->is_watched && !page->owner)
        is_tainted |= note_write(touch, changed_bits(transfer, data, flags));
    flags = (BYTE_WRITTEN | (is_tainted ? BYTE_TAINTED : 0)) * each_byte;
    put_bytes(page->data + touch->at, touch->bytes, data);
    put_bytes(page->flags + touch->at, touch->bytes,
              flags | (transfer->is_bounded ? store_bounds(transfer) : 0));
    page->is_written = true;
}

static inline void transfer_lane(Transfer *transfer, unsigned object, uint64_t address,
                                 bool stores) {
    Touch *touch = &transfer->touch;
    const WaveAccess *access = transfer->access;
    const WaveInterface *interface = touch->wave->runner->program->interface;
    for (transfer->done = 0; transfer->done < access->bytes; transfer->done += touch->bytes) {
        touch->wave->runner->outcome.steps++;
        uint64_t here = address + transfer->done;
        const Page *last = touch->page;
        if (!last || last->owner || last->object != object ||
            here - last->address >= PAGE_SIZE_BYTES)
            touch->page = find_page(touch->wave, touch->lane, object, here);
        touch->at = here % PAGE_SIZE_BYTES;
        touch->bytes = MIN(MIN(access->bytes - transfer->done, 8), PAGE_SIZE_BYTES - touch->at);
        if (access->plane == PLANE_DATA && interface->disjoint_classes[access->alias_class])
            check_classes(transfer, stores);
        (stores ? store_piece : load_piece)(transfer);
    }
}

static Transfer begin_transfer(Wave *wave, const WaveAccess *access, uint32_t origin) {
    return (Transfer){{wave, .origin = origin}, access, .is_watched = is_watched(wave, access)};
}

// Machine code has no taints of its own, so it gets whatever bits lie there.
static bool heeds_taints(const Runner *runner) {
    return runner->is_source || !runner->program->is_machine_code;
}

void load_lanes(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    const LaneMask *taints = executor->taints;
    const uint64_t *objects = register_words(executor, inst->in[0]);
    const uint64_t *addresses = register_words(executor, inst->in[1]);
    LaneMask when = flags_of(executor, inst->in[2]), bounded = 0;
    LaneMask tainted = ((taints[inst->in[0]] | taints[inst->in[1]]) & when) | taints[inst->in[2]];
    Transfer transfer =
        begin_transfer(wave, &executor->program->accesses.at[inst->imm], inst->origin);
    EACH_LANE (lane, load_plain(wave, inst, when)) {
        transfer.touch.lane = lane;
        transfer.value = transfer.is_tainted = transfer.is_bounded = 0;
        if (when >> lane & 1)
            transfer_lane(&transfer, objects[lane], addresses[lane], false);
        write_lane(executor, inst->result, lane, transfer.value);
        tainted |= (LaneMask)transfer.is_tainted << lane;
        bounded |= (LaneMask)transfer.is_bounded << lane;
        if (transfer.is_bounded)
            write_bounds(wave, inst->result, lane, transfer.bounds);
    }
    set_taint(executor, inst->result, heeds_taints(wave->runner) ? tainted : 0);
    if (wave->bounded)
        wave->bounded[inst->result] = blend(executor->active, bounded, wave->bounded[inst->result]);
}

static void store_lane(Transfer *transfer, Reg value, unsigned lane, unsigned object,
                       uint64_t address) {
    const Wave *wave = transfer->touch.wave;
    transfer->touch.lane = lane;
    transfer->value = read_lane(wave->executor, value, lane);
    transfer->is_tainted = wave->executor->taints[value] >> lane & 1;
    transfer->is_bounded = wave->bounded && wave->bounded[value] >> lane & 1;
    for (unsigned plane = 0; transfer->is_bounded && plane < BOUND_PLANES; plane++)
        transfer->bounds[plane] = read_bound(wave, plane, value, lane);
    transfer_lane(transfer, object, address, true);
}

void store_lanes(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    const LaneMask *taints = executor->taints;
    const uint64_t *objects = register_words(executor, inst->in[0]);
    const uint64_t *addresses = register_words(executor, inst->in[1]);
    LaneMask when = flags_of(executor, inst->in[2]);
    LaneMask doubtful = ((taints[inst->in[0]] | taints[inst->in[1]]) & when) |
                        (taints[inst->in[2]] & executor->active);
    if (doubtful)
        end_run(wave, END_TAINTED, __builtin_ctzll(doubtful), inst->origin, NULL);
    Transfer transfer =
        begin_transfer(wave, &executor->program->accesses.at[inst->imm], inst->origin);
    EACH_LANE (lane, store_plain(wave, inst, when))
        store_lane(&transfer, inst->in[3], lane, objects[lane], addresses[lane]);
}

void store_results(Wave *wave) {
    const WaveProgram *program = wave->runner->program;
    uint32_t count = program->results.count - program->repeated_results;
    for (uint32_t index = 0; index < count; index++) {
        const WaveScalar *result = &program->results.at[index];
        WaveAccess data = {PLANE_DATA, .bytes = (result->type.width + 7) / 8},
                   poison = {PLANE_POISON, .bytes = 1};
        Transfer of_data = {.touch.wave = wave, .access = &data},
                 of_poison = {.touch.wave = wave, .access = &poison};
        EACH_LANE (lane, wave->executor->active & wave->options.lanes) {
            uint64_t address = ((uint64_t)(wave->first + lane) * count + index) * RESULT_BYTES;
            store_lane(&of_data, result->value, lane, OBJECT_RESULTS, address);
            for (unsigned byte = 0; byte < data.bytes; byte++)
                store_lane(&of_poison, result->poison, lane, OBJECT_RESULTS, address + byte);
        }
    }
}
