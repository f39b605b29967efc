#include "validator/refute/compare.h"

#include <stdlib.h>

typedef struct {
    const Run *source, *target;
    Memory *source_memory, *target_memory;
    unsigned lane;
    Difference at, found;
    bool callees_differ; // one had a way to memory, or out of the function, on one side only
} Comparison;

static void report(Comparison *comparison, DifferenceKind kind, Doubt doubt) {
    const RunOutcome *source = comparison->source->outcome;
    LaneMask lane = lane_bit(comparison->lane);
    if (source->tainted & lane)
        doubt = MAX(doubt, DOUBT_SOURCE_CHOICE);
    if (comparison->target->outcome->tainted & lane || comparison->callees_differ ||
        (doubt && !source->chose))
        doubt = DOUBT_UNMODELLED;
    if (comparison->found.kind && comparison->found.doubt <= doubt)
        return;
    comparison->found = comparison->at;
    comparison->found.kind = kind;
    comparison->found.doubt = doubt;
}

static Doubt provenance_doubt(Concrete source, Concrete target) {
    bool unsettled = source.object == OBJECT_WILD ||
                     (wave_is_local(source.object) && source.object != target.object);
    return unsettled ? DOUBT_UNMODELLED : DOUBT_NONE;
}

static bool provenance_refines(Concrete source, Concrete target) {
    return source.object == target.object || source.object == OBJECT_NONE ||
           target.object == OBJECT_WILD || (target.object == OBJECT_NONE && !target.value);
}

static void compare_values(Comparison *comparison, DifferenceKind kind, Concrete source,
                           Concrete target, Doubt doubt) {
    comparison->at.source = source;
    comparison->at.target = target;
    if (source.poison)
        return;
    doubt = MAX(doubt, source.poison_tainted ? DOUBT_SOURCE_CHOICE : DOUBT_NONE);
    if (target.poison) {
        report(comparison, DIFFERENCE_POISON, target.poison_tainted ? DOUBT_UNMODELLED : doubt);
        return;
    }
    if (source.value == target.value && !comparison->at.target_undef &&
        (comparison->target->program->is_machine_code || provenance_refines(source, target)))
        return;
    doubt = MAX(doubt, source.tainted ? DOUBT_SOURCE_CHOICE : DOUBT_NONE);
    if (source.value == target.value || source.object != OBJECT_WILD)
        doubt = MAX(doubt, provenance_doubt(source, target));
    report(comparison, kind, target.tainted ? DOUBT_UNMODELLED : doubt);
}

// LangRef, "writable": those bytes count as stored to at the entry.
static bool is_writable_argument(const Comparison *comparison, Place place) {
    const Memory *memory = comparison->source_memory;
    const WaveInterface *interface = memory->program->interface;
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        const WaveInput *input = &interface->inputs.at[index];
        if (input->writable &&
            world_input(memory->world, index, PART_OBJECT, place.lane) == place.object &&
            place.address - (world_input(memory->world, index, PART_VALUE, place.lane) |
                             wave_aperture(input->type.format)) <
                input->writable)
            return true;
    }
    return false;
}

// LangRef, "Memory Model for Concurrent Operations": another thread may be using that byte.
static void find_added_stores(Comparison *comparison, const Cell *source, const Cell *target,
                              Doubt doubt) {
    EACH_LANE (byte, (uint8_t)(target->published & ~source->published)) {
        Place place = {source->lane, source->object, source->address + byte};
        if (!source->synchronized && is_writable_argument(comparison, place))
            continue;
        comparison->at.place = place;
        comparison->at.target = cell_byte(target, byte);
        comparison->at.is_added = true;
        report(comparison, DIFFERENCE_MEMORY, doubt);
    }
    comparison->at.is_added = false;
}

static void compare_cells(Comparison *comparison, const Cell *source, const Cell *target,
                          Doubt doubt) {
    const WaveObject *named =
        wave_find_object(comparison->source->program->interface, source->object);
    Difference outer = comparison->at;
    bool ends_with_kernel = named && named->kind == OBJECT_GLOBAL && named->space == SPACE_LDS &&
                            !outer.event && comparison->source->program->is_kernel_code &&
                            !comparison->target->program->is_machine_code;
    comparison->at.site = SITE_MEMORY;
    EACH_LANE (byte, source->written | target->written) {
        Concrete before = cell_byte(source, byte), after = cell_byte(target, byte);
        bool undef = source->undef >> byte & 1;
        if (undef && !after.poison)
            continue;
        // Memory forgets no provenance that matters when bytes are copied as integers.
        if (before.object == OBJECT_WILD || after.object == OBJECT_NONE)
            before.object = after.object = OBJECT_NONE;
        comparison->at.place = (Place){source->lane, source->object, source->address + byte};
        comparison->at.target_undef = target->undef >> byte & 1;
        comparison->at.is_omitted = !(target->written >> byte & 1);
        bool may_be_unread =
            named && named->is_sealed && (outer.event || comparison->at.is_omitted);
        comparison->at.why = ends_with_kernel ? "an LDS variable that ends with the kernel"
                             : may_be_unread
                                 ? "an internal global that the module may never read there"
                                 : outer.why;
        compare_values(comparison, DIFFERENCE_MEMORY, before, after,
                       ends_with_kernel || may_be_unread ? DOUBT_UNMODELLED : doubt);
    }
    comparison->at = outer;
    comparison->at.site = SITE_MEMORY;
    find_added_stores(comparison, source, target, doubt);
}

typedef struct {
    Memory *memory;
    Cell *cells;
    uint32_t count;
    const Event *event; // that looks at them, or NULL for the caller
    bool has_returned;
} View;

static bool is_visible(const View *view, const Cell *cell) {
    if (view->event)
        return memory_event_reads(view->memory, view->event, cell);
    const WaveObject *named = wave_find_object(view->memory->program->interface, cell->object);
    return !wave_is_local(cell->object) &&
           !(named && (view->has_returned ? named->dead_on_return : named->dead_on_unwind));
}

static int compare_places(const void *left, const void *right) {
    const Cell *a = left, *b = right;
    return a->object != b->object ? a->object - b->object
                                  : (a->address > b->address) - (a->address < b->address);
}

// Both views are sorted here, which moves nothing that others point at.
static void compare_views(Comparison *comparison, View source, View target, uint32_t events,
                          Doubt doubt) {
    if (source.count)
        qsort(source.cells, source.count, sizeof(Cell), compare_places);
    if (target.count)
        qsort(target.cells, target.count, sizeof(Cell), compare_places);
    for (uint32_t i = 0, j = 0; i < source.count || j < target.count;) {
        int order = i == source.count   ? 1
                    : j == target.count ? -1
                                        : compare_places(&source.cells[i], &target.cells[j]);
        const Cell *cell = order <= 0 ? &source.cells[i] : &target.cells[j];
        Place place = {cell->lane, cell->object, cell->address};
        Cell before =
            order <= 0 ? source.cells[i++] : memory_unwritten_cell(source.memory, place, events);
        Cell after =
            order >= 0 ? target.cells[j++] : memory_unwritten_cell(target.memory, place, events);
        if (is_visible(&source, cell) && is_visible(&target, cell))
            compare_cells(comparison, &before, &after, doubt);
    }
}

static View view_at(Memory *memory, const Event *event) {
    uint32_t count = event->end_cell - event->first_cell;
    return (View){memory, count ? memory->snapshots.at + event->first_cell : NULL, count,
                  .event = event};
}

// Its callee's name if that has a hidden meaning, else NULL.
static const char *hidden_callee(const Comparison *comparison, const Event *event) {
    const WaveInterface *interface = comparison->source->program->interface;
    const WaveCallee *callee = event ? &interface->callees.at[event->call->callee] : NULL;
    return callee && callee->has_hidden_meaning ? callee->name : NULL;
}

// The world's callee may then do what the source's call says that it does not.
static bool allows_more(const WaveCall *target, const WaveCall *source) {
    return target->writes > source->writes || target->may_not_return > source->may_not_return ||
           target->never_returns < source->never_returns ||
           source->unwritten_arguments & ~target->unwritten_arguments ||
           target->captured_arguments & ~source->captured_arguments;
}

static const Event *event_of(const Memory *memory, unsigned lane, uint32_t index) {
    return index < memory->lanes[lane].events.count ? &memory->lanes[lane].events.at[index] : NULL;
}

// A pointer may refine poison, or lose its provenance, and the world's callee then reaches more or
// less.
static bool passes_other_objects(const Comparison *comparison, const Event *source,
                                 const Event *target) {
    for (uint32_t i = 0; i < source->call->arguments.count; i++) {
        Concrete given = comparison->source_memory->arguments.at[source->first_argument + i];
        Concrete passed = comparison->target_memory->arguments.at[target->first_argument + i];
        if ((given.poison ? OBJECT_NONE : given.object) !=
            (passed.poison ? OBJECT_NONE : passed.object))
            return true;
    }
    return false;
}

// Returns whether both sides went through the same calls, up to the target's undefined behaviour.
static bool compare_events(Comparison *comparison, bool target_failed) {
    Memory *before = comparison->source_memory, *after = comparison->target_memory;
    for (uint32_t index = 0;; index++) {
        const Event *source = event_of(before, comparison->lane, index);
        const Event *target = event_of(after, comparison->lane, index);
        if (!target && (!source || target_failed))
            return true;
        const char *hidden = hidden_callee(comparison, source);
        hidden = hidden ? hidden : hidden_callee(comparison, target);
        Doubt doubt = hidden ? DOUBT_UNMODELLED : DOUBT_NONE;
        comparison->at = (Difference){.site = SITE_EVENT, .event = index + 1, .why = hidden};
        if (!source || !target || source->call->callee != target->call->callee ||
            source->call->arguments.count != target->call->arguments.count) {
            report(comparison, DIFFERENCE_CALLS, doubt);
            return false;
        }
        comparison->at.site = SITE_ARGUMENT;
        for (uint32_t i = 0; i < source->call->arguments.count; i++) {
            comparison->at.index = i;
            compare_values(comparison, DIFFERENCE_CALLS,
                           before->arguments.at[source->first_argument + i],
                           after->arguments.at[target->first_argument + i], doubt);
        }
        compare_views(comparison, view_at(before, source), view_at(after, target), index, doubt);
        comparison->callees_differ |= passes_other_objects(comparison, source, target) ||
                                      allows_more(target->call, source->call);
    }
}

static void compare_final_memory(Comparison *comparison, bool has_returned, Doubt doubt) {
    CellVec before = {0}, after = {0};
    memory_written_cells(comparison->source_memory, comparison->lane, &before);
    memory_written_cells(comparison->target_memory, comparison->lane, &after);
    compare_views(comparison,
                  (View){comparison->source_memory, before.at, before.count, NULL, has_returned},
                  (View){comparison->target_memory, after.at, after.count, NULL, has_returned},
                  comparison->source_memory->lanes[comparison->lane].events.count, doubt);
    VEC_FREE(before);
    VEC_FREE(after);
}

// LangRef lets a caller that catches an exception see memory. Of other ways out it is silent.
static void compare_at_halt(Comparison *comparison) {
    const Run *source = comparison->source;
    const WaveCall *call =
        &source->program->calls.at[source->outcome->stopped_at[comparison->lane]->imm];
    comparison->at.why = call->may_unwind ? NULL : "what memory holds when a call does not return";
    if (!call->halts_unseen)
        compare_final_memory(comparison, false, call->may_unwind ? DOUBT_NONE : DOUBT_UNMODELLED);
}

static void compare_results(Comparison *comparison) {
    const Run *source = comparison->source, *target = comparison->target;
    comparison->at = (Difference){.site = SITE_RESULT};
    for (uint32_t i = 0; i < source->program->results.count; i++) {
        comparison->at.index = i;
        compare_values(
            comparison, DIFFERENCE_VALUE,
            executor_scalar(source->executor, &source->program->results.at[i], comparison->lane),
            executor_scalar(target->executor, &target->program->results.at[i], comparison->lane),
            DOUBT_NONE);
    }
}

static Comparison begin(const Run *source, const Run *target, unsigned lane) {
    return (Comparison){.source = source,
                        .target = target,
                        .source_memory = executor_memory(source->executor),
                        .target_memory = executor_memory(target->executor),
                        .lane = lane};
}

static Difference conclude(Comparison *comparison) {
    comparison->found.lane = comparison->lane;
    return comparison->found;
}

bool lanes_stored(const Run *run, Place place, Bits value) {
    bool any = false;
    VEC_EACH (cell, executor_memory(run->executor)->cells) {
        uint64_t byte = place.address - cell->address;
        if (cell->object != place.object || byte >= CELL_BYTES || !(cell->written >> byte & 1))
            continue;
        if (cell_byte(cell, byte).value != value || cell_byte(cell, byte).poison)
            return false;
        any = true;
    }
    return any && !wave_is_private_address(place.address);
}

// Each lane has its own view of memory, but a caller sees what any of them stored.
static void excuse_by_other_lanes(Comparison *comparison) {
    Difference *found = &comparison->found;
    if (!found->kind || found->site != SITE_MEMORY || !comparison->source->is_wave)
        return;
    if (found->is_omitted
            ? lanes_stored(comparison->target, found->place, found->source.value)
            : !found->target.poison && !found->target_undef &&
                  lanes_stored(comparison->source, found->place, found->target.value)) {
        found->doubt = DOUBT_UNMODELLED;
        found->why = "which of several lanes makes a store";
    }
}

Difference compare_lane(const Run *source, const Run *target, unsigned lane) {
    Comparison comparison = begin(source, target, lane);
    const RunOutcome *before = source->outcome, *after = target->outcome;
    LaneMask bit = lane_bit(lane);
    if ((after->excluded | after->unfinished) & bit)
        return conclude(&comparison);
    if (!compare_events(&comparison, after->undefined & bit))
        return conclude(&comparison);
    comparison.at = (Difference){.site = SITE_END};
    if (after->undefined & bit) {
        report(&comparison, DIFFERENCE_UNDEFINED, DOUBT_NONE);
    } else if ((before->returned ^ after->returned) & bit) {
        report(&comparison, DIFFERENCE_TERMINATION, DOUBT_NONE);
    } else if (before->returned & bit) {
        compare_results(&comparison);
        compare_final_memory(&comparison, true, DOUBT_NONE);
    } else if (before->halted & after->halted & bit) {
        compare_at_halt(&comparison);
    }
    excuse_by_other_lanes(&comparison);
    return conclude(&comparison);
}

Difference compare_idle_lane(const Run *source, const Run *target, unsigned lane) {
    Comparison comparison = begin(source, target, lane);
    if (target->outcome->undefined & lane_bit(lane))
        report(&comparison, DIFFERENCE_UNDEFINED, DOUBT_NONE);
    else if (target->outcome->returned & lane_bit(lane))
        compare_final_memory(&comparison, true, DOUBT_NONE);
    return conclude(&comparison);
}

static bool cells_race(const Cell *a, const Cell *b) {
    if ((a->written & b->read) | (a->read & b->written))
        return true;
    EACH_LANE (byte, a->written & b->written)
        if ((uint8_t)((a->data ^ b->data) >> 8 * byte) || (a->poison | b->poison) >> byte & 1)
            return true;
    return false;
}

bool lanes_race(const Run *run) {
    CellVec shared = {0};
    VEC_EACH (cell, executor_memory(run->executor)->cells)
        if (cell->address >> 32 == LDS_APERTURE >> 32 ||
            (!wave_is_local(cell->object) && cell->address >> 32 != PRIVATE_APERTURE >> 32))
            VEC_PUSH(shared, *cell);
    if (shared.count)
        qsort(shared.at, shared.count, sizeof(Cell), compare_places);
    bool race = false;
    for (uint32_t i = 0; i < shared.count && !race; i++)
        for (uint32_t j = i + 1; j < shared.count && !compare_places(&shared.at[i], &shared.at[j]);
             j++)
            race |= cells_race(&shared.at[i], &shared.at[j]);
    VEC_FREE(shared);
    return race;
}

static Cell compared_cell(const Run *run, const Difference *difference, Place place) {
    Memory *memory = executor_memory(run->executor);
    const Event *event =
        difference->event ? event_of(memory, place.lane, difference->event - 1) : NULL;
    if (!event)
        return memory_cell(memory, place);
    View view = view_at(memory, event);
    for (uint32_t i = 0; i < view.count; i++)
        if (view.cells[i].object == place.object && view.cells[i].address == place.address)
            return view.cells[i];
    return memory_unwritten_cell(memory, place, difference->event - 1);
}

Concrete compared_element(const Run *run, const Difference *difference, Place place,
                          WaveType type) {
    Concrete element = {0};
    for (unsigned i = type.width / 8; i--;) {
        uint64_t address = place.address + i;
        Cell cell = compared_cell(
            run, difference, (Place){place.lane, place.object, address - address % CELL_BYTES});
        Concrete byte = cell_byte(&cell, address % CELL_BYTES);
        element.value = element.value << 8 | byte.value;
        element.poison |= byte.poison;
        element.object = type.kind == TYPE_POINTER ? byte.object : OBJECT_NONE;
    }
    return element;
}
