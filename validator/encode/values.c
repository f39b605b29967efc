// Registers during a walk. A variable is a list of what was last written on which paths. Merging
// such cases by their path conditions gives one term however the branches were arranged.
#include "validator/encode/walk.h"

enum { MOST_NESTED_CASES = 8, MOST_CASES = 32 };

static Case *cases_at(const Walk *walk, uint32_t first) {
    return walk->encoder->cases.at + first;
}

// Adds to the list that starts at `first` and ends the pool, keeping it sorted and distinct.
static void add_case(Walk *walk, uint32_t first, Bdd guard, Term value) {
    Encoder *encoder = walk->encoder;
    if (guard == BDD_FALSE)
        return;
    for (uint32_t at = first; at < encoder->cases.count; at++) {
        Case *known = cases_at(walk, at);
        if (known->value == value) {
            known->guard = bdd_or(walk->bdds, known->guard, guard);
            return;
        }
    }
    VEC_PUSH(encoder->cases, (Case){0});
    Case *place = &VEC_LAST(encoder->cases);
    for (; place > cases_at(walk, first) && place[-1].value > value; place--)
        *place = place[-1];
    *place = (Case){guard, value};
}

static void add_cases(Walk *walk, uint32_t first, uint32_t from, uint32_t count, Bdd within) {
    for (uint32_t at = from; at < from + count; at++) {
        Case old = *cases_at(walk, at);
        add_case(walk, first, bdd_and(walk->bdds, old.guard, within), old.value);
    }
}

static void add_value(Walk *walk, uint32_t first, EncodedValue value, Bdd within) {
    if (value.case_count && value.case_count <= MOST_NESTED_CASES)
        add_cases(walk, first, value.first_case, value.case_count, within);
    else
        add_case(walk, first, within, value.term);
}

// The list that starts at `first` and ends the pool, as one value.
static EncodedValue merge(Walk *walk, uint32_t first, unsigned width) {
    uint32_t count = walk->encoder->cases.count - first;
    Term result = NO_TERM;
    Bdd covered = BDD_FALSE;
    for (uint32_t at = first; at < first + count; at++) {
        Case next = *cases_at(walk, at);
        if (term_op(walk->graph, next.value) == TERM_ANY)
            continue;
        covered = bdd_or(walk->bdds, covered, next.guard);
        Term condition = bdd_term(walk->bdds, bdd_restrict(walk->bdds, next.guard, covered));
        result = result ? term_select(walk->graph, condition, next.value, result) : next.value;
    }
    if (count <= 1)
        walk->encoder->cases.count = first;
    return (EncodedValue){result ? result : term_any(walk->graph, width), first,
                          count > 1 ? count : 0};
}

static bool is_variable(const Walk *walk, Reg reg) {
    const WaveProgram *program = walk->program;
    return reg >= program->registers.count || program->registers.at[reg].variable ||
           (program->registers.at[reg].outlives_mask && walk->encoder->options.unroll);
}

static unsigned slot_width(const Walk *walk, Reg reg) {
    return reg < walk->program->registers.count ? wave_width(walk->program, reg)
           : reg == state_slot(walk, SLOT_EVENTS) || reg == state_slot(walk, SLOT_THROWN) ? 32
                                                                                          : 0;
}

static void settle(Walk *walk, RegisterSlot *slot, unsigned width) {
    if (!slot->is_pending)
        return;
    uint32_t first = walk->encoder->cases.count;
    add_cases(walk, first, slot->first_case, slot->case_count, bdd_not(walk->bdds, slot->guard));
    if (walk->encoder->cases.count - first > MOST_CASES) {
        Bdd covered = BDD_FALSE;
        for (uint32_t at = first; at < walk->encoder->cases.count; at++)
            covered = bdd_or(walk->bdds, covered, cases_at(walk, at)->guard);
        Term merged = merge(walk, first, width).term;
        walk->encoder->cases.count = first;
        add_case(walk, first, covered, merged);
    }
    add_value(walk, first, slot->value, slot->guard);
    slot->first_case = first;
    slot->case_count = walk->encoder->cases.count - first;
    slot->is_pending = false;
}

static EncodedValue constant_value(Walk *walk, const WaveRegister *info) {
    return (EncodedValue){.term = info->unobservable
                                      ? term_any(walk->graph, info->width)
                                      : term_constant(walk->graph, info->width, info->value)};
}

// Keeps the term unless a case is ruled out, so that it is the same wherever it is read.
static EncodedValue narrow(Walk *walk, EncodedValue value, Bdd guard) {
    uint32_t first = walk->encoder->cases.count;
    add_cases(walk, first, value.first_case, value.case_count, guard);
    if (walk->encoder->cases.count - first < value.case_count)
        return merge(walk, first, term_width(walk->graph, value.term));
    walk->encoder->cases.count = first;
    return value;
}

EncodedValue read_value(Walk *walk, Lane *lane, Reg reg) {
    if (!reg)
        return (EncodedValue){0};
    if (reg < walk->program->registers.count && walk->program->registers.at[reg].constant)
        return constant_value(walk, &walk->program->registers.at[reg]);
    RegisterSlot *slot = &lane->slots[reg];
    if (slot->guard == lane->guard && slot->value.term)
        return slot->value;
    if (!is_variable(walk, reg)) {
        if (!slot->value.term)
            return (EncodedValue){.term = term_any(walk->graph, slot_width(walk, reg))};
        return slot->value.case_count ? narrow(walk, slot->value, lane->guard) : slot->value;
    }
    if (slot->is_pending && !slot->value.case_count &&
        bdd_implies(walk->bdds, lane->guard, slot->guard))
        return slot->value;
    settle(walk, slot, slot_width(walk, reg));
    uint32_t first = walk->encoder->cases.count;
    add_cases(walk, first, slot->first_case, slot->case_count, lane->guard);
    slot->guard = lane->guard;
    return slot->value = merge(walk, first, slot_width(walk, reg));
}

void write_value(Walk *walk, Lane *lane, Reg reg, EncodedValue value) {
    RegisterSlot *slot = &lane->slots[reg];
    if (is_variable(walk, reg)) {
        if (slot->guard != lane->guard)
            settle(walk, slot, slot_width(walk, reg));
        slot->is_pending = true;
    }
    slot->value = value;
    slot->guard = lane->guard;
}

// A select is merged like a phi, so that turning one into the other changes nothing.
EncodedValue select_value(Walk *walk, Lane *lane, Term condition, EncodedValue if_true,
                          EncodedValue if_false) {
    TermGraph *graph = walk->graph;
    unsigned flags = term_node(graph, condition)->flags;
    if (walk->program->is_machine_code || flags & TERM_NAMED_POISON || !(flags & TERM_NAMED))
        return (EncodedValue){.term = term_select(graph, condition, if_true.term, if_false.term)};
    Bdd holds = bdd_of_term(walk->bdds, condition);
    uint32_t first = walk->encoder->cases.count;
    add_value(walk, first, if_true, bdd_and(walk->bdds, lane->guard, holds));
    add_value(walk, first, if_false, bdd_without(walk->bdds, lane->guard, holds));
    return merge(walk, first, term_width(graph, if_true.term));
}

TermScalar read_scalar(Walk *walk, Lane *lane, const WaveScalar *scalar) {
    Term value = read_term(walk, lane, scalar->value),
         poison = read_term(walk, lane, scalar->poison);
    Term object = scalar->object ? read_term(walk, lane, scalar->object)
                                 : term_constant(walk->graph, OBJECT_WIDTH, OBJECT_NONE);
    return (TermScalar){value, poison, object};
}

MemoryPlanes read_memory(Walk *walk, Lane *lane, uint32_t region) {
    MemoryPlanes memory;
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        memory.planes[plane] = read_term(walk, lane, memory_slot(walk, region, plane));
    return memory;
}
