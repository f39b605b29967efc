#include "validator/term/memory.h"

#include "core/support/rng.h"
#include "validator/term/linear.h"
#include "validator/term/rules.h"

#include <string.h>

typedef struct {
    Term state, object, address;
    uint32_t access; // with bit 31 set for an expansion
} Request;

static guint hash_request(const void *pointer) {
    const Request *request = pointer;
    return (guint)hash_combine((uint64_t)request->state << 32 | request->object,
                               (uint64_t)request->address << 32 | request->access);
}

static gboolean same_request(const void *a, const void *b) {
    return !memcmp(a, b, sizeof(Request));
}

TermMemory *term_memory_new(TermGraph *graph) {
    TermMemory *memory = g_new0(TermMemory, 1);
    memory->graph = graph;
    memory->results = g_hash_table_new_full(hash_request, same_request, g_free, NULL);
    return memory;
}

void term_memory_free(TermMemory *memory) {
    VEC_EACH (loop, memory->loops)
        VEC_FREE(loop->stores);
    VEC_FREE(memory->loops);
    g_hash_table_unref(memory->results);
    g_free(memory);
}

void term_memory_forget_results(TermMemory *memory) {
    g_hash_table_remove_all(memory->results);
}

static Term recall(const TermMemory *memory, const Request *request) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(memory->results, request));
}

static Term remember(TermMemory *memory, const Request *request, Term result) {
    g_hash_table_insert(memory->results, g_memdup2(request, sizeof *request),
                        GUINT_TO_POINTER(result));
    return result;
}

static uint32_t pack(WaveAccess access) {
    return access.plane | (access.any_space ? 3 : access.space) << 3 | access.bytes << 8 |
           access.alias_class << 16;
}

WaveAccess memory_access_of(const TermGraph *graph, Term load_or_store) {
    uint32_t imm = term_node(graph, load_or_store)->imm;
    return (WaveAccess){.plane = imm & 7,
                        .space = (imm >> 3 & 3) % 3,
                        .any_space = (imm >> 3 & 3) == 3,
                        .bytes = (uint8_t)(imm >> 8),
                        .alias_class = (uint8_t)(imm >> 16)};
}

Term memory_state(TermMemory *memory, WavePlane plane, uint64_t state, uint16_t scope) {
    Function cells = {.kind = FUNCTION_CELL, .key = state << 8 | plane, .scope = scope};
    return term_raw(memory->graph, TERM_STATE, 0, term_declare(memory->graph, cells), NULL, 0);
}

typedef struct {
    enum { APART, MAYBE, OVERLAPS } kind;
    int offset; // of the first access from the second, if they overlap
} Alias;

// A 32-bit address in its aperture is compared by its low half, where its sums are visible.
static bool subtract_addresses(TermMemory *memory, Term a, Term b, Linear *difference,
                               bool *exact) {
    TermGraph *graph = memory->graph;
    const TermNode *x = term_node(graph, a), *y = term_node(graph, b);
    bool is_narrow = ((x->zeros | x->ones) & (y->zeros | y->ones)) >> 40 == bits_ones(24);
    *exact = !is_narrow || (memory->checks_bounds && x->ones >> 40 == y->ones >> 40);
    if (is_narrow && !term_is_constant(graph, a)) {
        a = term_extract(graph, a, 0, 32);
        b = term_extract(graph, b, 0, 32);
    } else {
        *exact = true;
    }
    linear_start(difference, term_width(graph, a));
    return linear_add(graph, difference, a, 1) && linear_add(graph, difference, b, ~(Bits)0);
}

static Alias compare_addresses(TermMemory *memory, MemoryLocation a, unsigned a_bytes,
                               MemoryLocation b, unsigned b_bytes) {
    Linear difference;
    bool exact;
    if (!subtract_addresses(memory, a.address, b.address, &difference, &exact))
        return (Alias){MAYBE, 0};
    // The distance is known up to a multiple of the smallest power of two in its variable part.
    unsigned known = difference.width;
    for (const Addend *it = difference.addends; it < difference.addends + difference.count; it++)
        known = MIN(known, bits_trailing_zeros(it->factor) +
                               bits_trailing_zeros(unsigned_max(memory->graph, it->term)));
    Bits ahead = difference.constant & bits_ones(known), behind = -ahead & bits_ones(known);
    if (ahead >= b_bytes && behind >= a_bytes)
        return (Alias){APART, 0};
    if (difference.count || !exact || a.object != b.object)
        return (Alias){MAYBE, 0};
    return (Alias){OVERLAPS, ahead < b_bytes ? (int)ahead : -(int)behind};
}

static Alias compare_accesses(TermMemory *memory, WaveAccess load, MemoryLocation at,
                              WaveAccess store, MemoryLocation to) {
    TermGraph *graph = memory->graph;
    if ((!load.any_space && !store.any_space && load.space != store.space) ||
        (to.object && term_eq(graph, at.object, to.object) == TERM_FALSE))
        return (Alias){APART, 0};
    Alias alias = {MAYBE, 0};
    if (to.address)
        alias = compare_addresses(memory, at, load.bytes, to, store.bytes);
    if (alias.kind == MAYBE &&
        graph->interface->disjoint_classes[load.alias_class] >> store.alias_class & 1)
        alias.kind = APART;
    return alias;
}

static MemoryLocation location_of(const TermGraph *graph, Term load_or_store) {
    return (MemoryLocation){term_operand(graph, load_or_store, 1),
                            term_operand(graph, load_or_store, 2)};
}

// The state without a recent store to that very place.
static Term without_store(TermGraph *graph, Term state, unsigned bytes, MemoryLocation at,
                          unsigned depth) {
    if (!depth || term_op(graph, state) != TERM_STORE)
        return state;
    MemoryLocation to = location_of(graph, state);
    Term before = term_operand(graph, state, 0);
    if (to.object == at.object && to.address == at.address &&
        memory_access_of(graph, state).bytes <= bytes)
        return before;
    Term fewer = without_store(graph, before, bytes, at, depth - 1);
    return fewer == before
               ? state
               : term_raw(graph, TERM_STORE, 0, term_node(graph, state)->imm,
                          (Term[]){fewer, to.object, to.address, term_operand(graph, state, 3)}, 4);
}

Term memory_after_store(TermMemory *memory, Term before, WaveAccess access, MemoryLocation at,
                        Term value) {
    enum { LOOKED_BACK = 32 };
    before = without_store(memory->graph, before, access.bytes, at, LOOKED_BACK);
    return term_raw(memory->graph, TERM_STORE, 0, pack(access),
                    (Term[]){before, at.object, at.address, value}, 4);
}

static Term is_below(TermGraph *graph, Term object, unsigned first_id) {
    return term_with(graph, OP_ULT, object, first_id);
}

Term memory_is_reached(TermMemory *memory, WaveReach reach, Term object, const TermVec *passed) {
    TermGraph *graph = memory->graph;
    Term reached = TERM_FALSE;
    if (reach == REACH_NOTHING || is_below(graph, object, OBJECT_FIRST_PRIVATE) == TERM_FALSE)
        return reached;
    VEC_EACH (argument, *passed) {
        Term is_wild = term_with(graph, OP_EQ, *argument, OBJECT_WILD);
        reached =
            term_or(graph, reached, term_or(graph, is_wild, term_eq(graph, object, *argument)));
    }
    if (reach == REACH_ARGUMENTS)
        return reached;
    reached = term_or(graph, reached, is_below(graph, object, OBJECT_FIRST_NOALIAS));
    VEC_EACH (named, graph->interface->objects) {
        bool is_lent = reach == REACH_GROUP && named->kind == OBJECT_NOALIAS && !named->is_copy;
        if (is_lent || (named->captured && named->kind != OBJECT_PRIVATE))
            reached = term_or(graph, reached, term_with(graph, OP_EQ, object, named->id));
    }
    return reached;
}

static Term havoc_reaches(TermMemory *memory, Term havoc, Term object) {
    TermGraph *graph = memory->graph;
    TermVec passed = {0};
    for (unsigned i = 2; i < term_node(graph, havoc)->count; i++)
        VEC_PUSH(passed, term_operand(graph, havoc, i));
    Term reached =
        memory_is_reached(memory, term_node(graph, havoc)->imm & HAVOC_REACH, object, &passed);
    VEC_FREE(passed);
    return term_and(graph, reached, memory_query(graph, OP_OBJECT_WRITABLE, object));
}

static Term is_private_address(TermGraph *graph, Term address) {
    return term_with(graph, OP_EQ, term_extract(graph, address, 32, 32), PRIVATE_APERTURE >> 32);
}

static Term is_lanes_own(TermGraph *graph, MemoryLocation at) {
    return term_and(graph, is_below(graph, at.object, OBJECT_FIRST_ESCAPED),
                    is_private_address(graph, at.address));
}

Term memory_of_lane(TermMemory *memory, WavePlane plane, unsigned lane) {
    // No call has such a number.
    Term event = term_constant(memory->graph, 32, ~lane);
    return term_raw(memory->graph, TERM_HAVOC, 0, HAVOC_PRIVATE,
                    (Term[]){memory_state(memory, plane, 0, 0), event}, 2);
}

static bool loop_spares(TermMemory *memory, const LoopWrites *loop, WaveAccess access,
                        MemoryLocation at) {
    if (loop->has_event && is_below(memory->graph, at.object, OBJECT_FIRST_PRIVATE) != TERM_FALSE)
        return false;
    VEC_EACH (store, loop->stores)
        if (compare_accesses(memory, access, at, store->access,
                             (MemoryLocation){store->object, store->address})
                .kind != APART)
            return false;
    return true;
}

// Whether the state's latest step leaves the place alone.
static bool passes(TermMemory *memory, Term state, WaveAccess access, MemoryLocation at,
                   Alias *alias) {
    TermGraph *graph = memory->graph;
    uint32_t imm = term_node(graph, state)->imm;
    *alias = (Alias){MAYBE, 0};
    switch (term_op(graph, state)) {
    case TERM_STORE:
        *alias = compare_accesses(memory, access, at, memory_access_of(graph, state),
                                  location_of(graph, state));
        return alias->kind == APART;
    case TERM_HAVOC:
        if (imm == HAVOC_PRIVATE)
            return (!access.any_space && access.space != SPACE_PRIVATE) ||
                   is_lanes_own(graph, at) == TERM_FALSE;
        return havoc_reaches(memory, state, at.object) == TERM_FALSE;
    case TERM_FORGET:
        return term_with(graph, OP_EQ, at.object, imm) == TERM_FALSE;
    case TERM_LOOP_MEMORY:
        return loop_spares(memory, &memory->loops.at[imm], access, at);
    default:
        return false;
    }
}

static MemoryLocation further(TermGraph *graph, MemoryLocation at, unsigned bytes) {
    return (MemoryLocation){at.object, term_with(graph, OP_ADD, at.address, bytes)};
}

static Term read_from_store(TermMemory *memory, Term store, WaveAccess access, MemoryLocation at,
                            int offset) {
    TermGraph *graph = memory->graph;
    int stored = memory_access_of(graph, store).bytes;
    unsigned cell = wave_cell_width(access.plane);
    if (offset >= 0 && offset + access.bytes <= stored)
        return term_extract(graph, term_operand(graph, store, 3), offset * cell,
                            access.bytes * cell);
    WaveAccess low = access, high = access;
    low.bytes = offset < 0 ? -offset : stored - offset;
    high.bytes = access.bytes - low.bytes;
    Term first = memory_read(memory, store, low, at);
    return term_concat(graph, memory_read(memory, store, high, further(graph, at, low.bytes)),
                       first);
}

// Loads whose cells are constants are expanded at once, and all others when a solver needs them.
static bool expands_to_constant(TermMemory *memory, Term state, WaveAccess access,
                                MemoryLocation at) {
    TermGraph *graph = memory->graph;
    if (term_op(graph, state) == TERM_FORGET)
        return term_is_constant(graph, at.object);
    if (graph->oracle)
        return true;
    if (term_op(graph, state) != TERM_STATE ||
        graph->functions.at[term_node(graph, state)->imm].key >> 8)
        return false;
    Term is_outside = is_below(graph, at.object, OBJECT_FIRST_ESCAPED);
    if (is_outside == TERM_FALSE || access.plane == PLANE_FROM_UNDEF ||
        (is_outside == TERM_TRUE && access.plane == PLANE_UNDEF))
        return true;
    const WaveObject *named = term_is_constant(graph, at.object)
                                  ? wave_find_object(graph->interface, term_value(graph, at.object))
                                  : NULL;
    if (!named || !named->contents)
        return false;
    Term base = memory_query(graph, OP_OBJECT_BASE, at.object);
    return term_is_constant(graph, term_binary(graph, OP_SUB, at.address, base)) ||
           (access.plane == PLANE_POISON && !named->poison_bytes);
}

Term memory_read(TermMemory *memory, Term state, WaveAccess access, MemoryLocation at) {
    TermGraph *graph = memory->graph;
    Alias alias;
    while (passes(memory, state, access, at, &alias))
        state = term_operand(graph, state, 0);
    if (alias.kind == OVERLAPS)
        return read_from_store(memory, state, access, at, alias.offset);
    if (term_op(graph, state) == OP_SELECT) {
        Request request = {state, at.object, at.address, pack(access)};
        Term known = recall(memory, &request);
        if (known)
            return known;
        Term if_true = memory_read(memory, term_operand(graph, state, 1), access, at);
        Term if_false = memory_read(memory, term_operand(graph, state, 2), access, at);
        return remember(memory, &request,
                        term_select(graph, term_operand(graph, state, 0), if_true, if_false));
    }
    if (term_op(graph, state) == TERM_LOOP_MEMORY)
        state = term_operand(graph, state, 1);
    access.alias_class = 0;
    Term load = term_raw(graph, TERM_LOAD, access.bytes * wave_cell_width(access.plane),
                         pack(access), (Term[]){state, at.object, at.address}, 3);
    return expands_to_constant(memory, state, access, at) ? memory_expand_load(memory, load) : load;
}

static Term store_hits(TermGraph *graph, Term store, MemoryLocation at) {
    MemoryLocation to = location_of(graph, store);
    Term distance = term_binary(graph, OP_SUB, at.address, to.address);
    return term_and(graph, term_eq(graph, at.object, to.object),
                    term_with(graph, OP_ULT, distance, memory_access_of(graph, store).bytes));
}

static Term stored_cell(TermGraph *graph, Term store, MemoryLocation at, Term otherwise) {
    WaveAccess access = memory_access_of(graph, store);
    MemoryLocation to = location_of(graph, store);
    unsigned cell = wave_cell_width(access.plane), index_bits = bits_length(access.bytes - 1);
    Term distance = term_binary(graph, OP_SUB, at.address, to.address);
    Term hits = store_hits(graph, store, at);
    Term value = term_operand(graph, store, 3), picked = term_extract(graph, value, 0, cell);
    for (unsigned byte = 1; byte < access.bytes; byte++) {
        Term is_it = term_with(graph, OP_EQ, term_extract(graph, distance, 0, index_bits), byte);
        picked = term_select(graph, is_it, term_extract(graph, value, byte * cell, cell), picked);
    }
    return term_select(graph, hits, picked, otherwise);
}

static Term expand_cell(TermMemory *memory, Term state, WaveAccess access, MemoryLocation at) {
    TermGraph *graph = memory->graph;
    if (term_op(graph, state) == TERM_STATE)
        return memory_state_cell(graph, state, access.plane, at);
    Term older = memory_read(memory, term_operand(graph, state, 0), access, at);
    if (term_op(graph, state) == TERM_STORE)
        return stored_cell(graph, state, at, older);
    if (term_op(graph, state) == TERM_FORGET)
        return term_select(graph, term_with(graph, OP_EQ, at.object, term_node(graph, state)->imm),
                           memory_fresh_cell(graph, access.plane), older);
    Term event = term_operand(graph, state, 1);
    Term writes = term_node(graph, state)->imm == HAVOC_PRIVATE
                      ? is_lanes_own(graph, at)
                      : term_and(graph, havoc_reaches(memory, state, at.object),
                                 memory_event_writes(graph, event, at));
    return term_select(graph, writes, memory_event_cell(graph, access.plane, event, at), older);
}

Term memory_expand_load(TermMemory *memory, Term load) {
    TermGraph *graph = memory->graph;
    Request request = {.state = load, .access = 1U << 31};
    Term result = recall(memory, &request);
    if (result)
        return result;
    WaveAccess access = memory_access_of(graph, load), one = access;
    one.bytes = 1;
    for (unsigned byte = 0; byte < access.bytes; byte++) {
        Term cell = expand_cell(memory, term_operand(graph, load, 0), one,
                                further(graph, location_of(graph, load), byte));
        result = result ? term_concat(graph, cell, result) : cell;
    }
    return remember(memory, &request, result);
}

Term memory_seen_through(TermMemory *memory, Term state, const TermVec *objects) {
    TermGraph *graph = memory->graph;
    while (term_op(graph, state) == TERM_STORE &&
           memory_is_reached(memory, REACH_ARGUMENTS, term_operand(graph, state, 1), objects) ==
               TERM_FALSE)
        state = term_operand(graph, state, 0);
    return state;
}

// The object is one that other threads can have a pointer to; with `by_noalias`, also through the
// argument that they were given.
static Term is_open_to_others(TermGraph *graph, Term object, bool by_noalias) {
    Term open = is_below(graph, object, OBJECT_FIRST_NOALIAS);
    VEC_EACH (named, graph->interface->objects)
        if (named->captured || (by_noalias && named->kind == OBJECT_NOALIAS && !named->is_copy))
            open = term_or(graph, open, term_with(graph, OP_EQ, object, named->id));
    return open;
}

Term memory_is_shared(TermGraph *graph, MemoryLocation at) {
    return term_and(graph, is_open_to_others(graph, at.object, true),
                    term_not(graph, is_private_address(graph, at.address)));
}

typedef struct {
    TermMemory *memory;
    MemoryLocation at;
    Term initially;
    GHashTable *known;
} WriteSearch;

static Term find_write(WriteSearch *search, Term state);

static Term find_write_in_loop(WriteSearch *search, Term state) {
    TermGraph *graph = search->memory->graph;
    uint32_t number = term_node(graph, state)->imm;
    const LoopWrites *loop = &search->memory->loops.at[number];
    Term before =
        loop->synchronizes ? TERM_FALSE : find_write(search, term_operand(graph, state, 0));
    Function writes = {
        .kind = FUNCTION_LOOP_WRITES, .type.width = 1, .key = number, .scope = number};
    return term_or(graph, before,
                   term_apply(graph, writes, (Term[]){search->at.object, search->at.address}, 2));
}

static Term find_write_in_step(WriteSearch *search, Term state) {
    TermGraph *graph = search->memory->graph;
    TermNode node = *term_node(graph, state);
    if (node.op == TERM_LOOP_MEMORY)
        return find_write_in_loop(search, state);
    if (node.op == OP_SELECT) {
        Term if_true = find_write(search, term_operand(graph, state, 1));
        return term_select(graph, term_operand(graph, state, 0), if_true,
                           find_write(search, term_operand(graph, state, 2)));
    }
    Term older = node.count ? find_write(search, term_operand(graph, state, 0)) : search->initially;
    if (node.op == TERM_STORE)
        return term_or(graph, store_hits(graph, state, search->at), older);
    if (node.op != TERM_HAVOC || !(node.imm & HAVOC_SYNCHRONIZES))
        return older;
    Term is_handed_over = term_and(
        graph, havoc_reaches(search->memory, state, search->at.object),
        is_open_to_others(graph, search->at.object, (node.imm & HAVOC_REACH) == REACH_GROUP));
    return term_and(graph, term_not(graph, is_handed_over), older);
}

static Term find_write(WriteSearch *search, Term state) {
    Term found = GPOINTER_TO_UINT(g_hash_table_lookup(search->known, GUINT_TO_POINTER(state)));
    if (!found) {
        found = find_write_in_step(search, state);
        g_hash_table_insert(search->known, GUINT_TO_POINTER(state), GUINT_TO_POINTER(found));
    }
    return found;
}

Term memory_is_written(TermMemory *memory, Term state, MemoryLocation at, Term initially) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return find_write(&(WriteSearch){memory, at, initially, known}, state);
}
