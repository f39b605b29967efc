// Counted loops as a front end leaves them: over arrays, and over the bits of a number.
#include "fuzz/gen/flow.h"

// With a stride of 2, an offset of 3 and elements of 8 bytes, this many stay within an array.
enum { MOST_TRIPS = 28 };

typedef struct {
    GenValue *phi;
    const GenValue *start, *next;
} Recurrence;

typedef struct {
    Block header;
    unsigned entry;
    size_t place; // of the header's phis
    Recurrence recurrences[3];
    unsigned count;
} CountedLoop;

static CountedLoop open_loop(Generator *g) {
    CountedLoop loop = {.header = flow_new_block(g), .entry = g->flow->label};
    gen_line(g, "br label %b$d", loop.header.label);
    flow_place_label(g, &loop.header);
    loop.place = g->body->len;
    return loop;
}

static Recurrence *add_recurrence(Generator *g, CountedLoop *loop, const GenValue *start) {
    Recurrence *it = &loop->recurrences[loop->count++];
    *it = (Recurrence){gen_new_value(g, start->type, NULL), start, NULL};
    it->phi->divergent = gen_is_gpu(g);
    return it;
}

static void close_loop(Generator *g, CountedLoop *loop, const GenValue *test, bool repeats_if,
                       const char *metadata) {
    Block exit = flow_new_block(g);
    gen_line(g, "br $t, label %b$d, label %b$d$s", test,
             repeats_if ? loop->header.label : exit.label,
             repeats_if ? exit.label : loop->header.label, metadata);
    for (const Recurrence *it = loop->recurrences; it < loop->recurrences + loop->count; it++)
        g_string_insert(g->body, (gssize)loop->place,
                        gen_format(g, "  $v = phi $T [ $v, %b$d ], [ $v, %b$d ]\n", it->phi,
                                   it->phi->type, it->start, loop->entry, it->next,
                                   g->flow->label));
    flow_place_label(g, &exit);
}

static void assign_to_variable(Generator *g, const GenValue *value) {
    unsigned slot = gen_below(g, g->variable_count);
    if (g->flow->assignable >> slot & 1 && !g->uniform_variables[slot])
        g->scope.slots[slot] = gen_convert(g, value, g->scope.slots[slot]->type);
}

static const GenValue *element_at(Generator *g, unsigned array, Type type,
                                  const GenValue *counter) {
    unsigned form = gen_below(g, 10);
    const char *flags = gen_chance(g, 70) ? "nsw " : "";
    const GenValue *index = counter;
    if (form == 0)
        index = gen_emit(g, index->type, "shl $s$t, 1", flags, index);
    else if (form == 1)
        index = gen_emit(g, index->type, "sub $s$T $d, $v", flags, index->type, MOST_TRIPS, index);
    if (gen_chance(g, 30))
        index = gen_emit(g, index->type, "add $s$t, $d", flags, index, 1 + gen_detail(g, 3));
    if (index->type != I64)
        index = gen_emit(g, VOID, "$s $t to i64", gen_chance(g, 50) ? "sext" : "zext", index);
    return gen_emit(g, VOID, "getelementptr inbounds $T, $t, i64 $v", type, g->arrays[array],
                    index);
}

static void store_element(Generator *g, const GenValue *value, const GenValue *counter) {
    Block guarded = flow_new_block(g), after = flow_new_block(g);
    const GenValue *other = gen_chance(g, 20) ? gen_existing(g, I32) : NULL;
    if (other && !other->maybe_undef) {
        flow_branch(g, gen_emit(g, I1, "icmp slt $t, $v", other, gen_constant(g, I32)), &guarded,
                    &after);
        flow_enter(g, &guarded);
    }
    gen_line(g, "store $t, $T $v", value, g->arrays[0]->type,
             element_at(g, gen_chance(g, 85) ? 0 : 1, value->type, counter));
    if (after.edges.count)
        flow_enter(g, &after);
}

static const GenValue *accumulate(Generator *g, const GenValue *total, const GenValue *value) {
    static const char *const OPCODES[] = {"add", "add", "add nsw", "xor",
                                          "or",  "and", "mul",     "sub"};
    static const char *const EXTREMES[] = {"smax", "smin", "umax", "umin"};
    unsigned form = gen_below(g, 6);
    if (form == 0)
        return gen_call(g, (Call){gen_format(g, "llvm.$s.$m", GEN_PICK(g, EXTREMES), total->type),
                                  total->type,
                                  {total, value},
                                  NULL,
                                  true});
    const GenValue *next =
        gen_emit(g, total->type, "$s $t, $v", GEN_PICK(g, OPCODES), total, value);
    if (form > 1)
        return next;
    const GenValue *test = gen_emit(g, I1, "icmp sgt $t, $v", value, gen_constant(g, value->type));
    return gen_emit(g, total->type, "select $t, $t, $t", test,
                    gen_chance(g, 50) ? next : gen_constant(g, total->type), total);
}

static const GenValue *draw_trips(Generator *g, Type type) {
    if (gen_chance(g, 35))
        return gen_integer(g, type, 2 + gen_below(g, MOST_TRIPS - 2));
    const GenValue *trips =
        gen_emit(g, I32, "urem $t, $d", gen_defined_operand(g, I32, 0), MOST_TRIPS);
    return gen_resize_to(g, gen_emit(g, I32, "add nuw nsw $t, 1", trips), type, false);
}

// A small forced width lets runs reach the vector body. It would also licence regrouping floats,
// which no loop here sums.
static const char *loop_hints(Generator *g, const CountedLoop *loop) {
    if (gen_is_gpu(g) || gen_chance(g, 40))
        return "";
    unsigned width = 2 << gen_below(g, 2), copies = 1 + gen_below(g, 2), node = loop->header.label;
    gen_declare(
        g,
        gen_format(
            g,
            "!$d = distinct !{!$d, !{!\"llvm.loop.vectorize.width\", i32 $d}, "
            "!{!\"llvm.loop.interleave.count\", i32 $d}, !{!\"llvm.loop.unroll.count\", i32 $d}}",
            node, node, width, copies, width - copies + 1));
    return gen_format(g, ", !llvm.loop !$d", node);
}

static void count_and_close(Generator *g, CountedLoop *loop, const GenValue *trips) {
    static const char *const FLAGS[] = {"nuw nsw ", "nuw nsw ", "nsw ", ""};
    static const char *const PREDICATES[] = {"eq", "eq", "ne", "ult", "slt"};
    Recurrence *counter = &loop->recurrences[0];
    counter->next = gen_emit(g, trips->type, "add $s$t, 1", GEN_PICK(g, FLAGS), counter->phi);
    const char *predicate = GEN_PICK(g, PREDICATES);
    const GenValue *test = gen_emit(g, I1, "icmp $s $t, $v", predicate, counter->next, trips);
    close_loop(g, loop, test, !g_str_equal(predicate, "eq"), loop_hints(g, loop));
}

void flow_array_loop(Generator *g, unsigned size G_GNUC_UNUSED) {
    static const Type COUNTERS[] = {I64, I64, I64, I32, I32, I16, I8};
    Type type = gen_element_type(g),
         summed = TYPES[type].kind == KIND_INT && gen_chance(g, 70) ? type : I32;
    const GenValue *trips = draw_trips(g, GEN_PICK(g, COUNTERS)),
                   *start = gen_operand(g, summed, 0), *stride = gen_operand(g, summed, 0);
    CountedLoop loop = open_loop(g);
    const GenValue *counter = add_recurrence(g, &loop, gen_integer(g, trips->type, 0))->phi,
                   *older = g->scope.pool;
    Recurrence *total = gen_chance(g, 40) ? add_recurrence(g, &loop, start) : NULL;
    Recurrence *second = gen_chance(g, 30) ? add_recurrence(g, &loop, start) : NULL;
    if (second)
        gen_add_to_pool(g, second->phi);
    for (unsigned loads = gen_below(g, 3); loads; loads--) {
        Type loaded = gen_chance(g, 70) ? type : gen_element_type(g);
        gen_emit(g, loaded, "load $T, $T $v", loaded, g->arrays[0]->type,
                 element_at(g, loads, loaded, counter))
            ->divergent = gen_is_gpu(g);
    }
    // A bare element or invariant makes a memcpy or a memset.
    const GenValue *value =
        gen_chance(g, 15) ? gen_variable_operand(g, type, 0) : gen_element_function(g, type, older);
    if (!total || gen_chance(g, 30))
        store_element(g, value, counter);
    if (total)
        total->next = accumulate(g, total->phi, gen_convert(g, value, summed));
    if (second)
        second->next =
            gen_emit(g, summed, "add $s$t, $v", gen_flag(g, "nsw "), second->phi, stride);
    count_and_close(g, &loop, trips);
    g->scope.pool = older;
    if (total || second)
        assign_to_variable(g, total ? total->next : second->next);
}

// Each step takes away a set bit or moves them all, so the number ends as 0.
void flow_bit_loop(Generator *g, unsigned size G_GNUC_UNUSED) {
    Type type = gen_chance(g, 70) ? I32 : I16;
    const GenValue *start = gen_defined_operand(g, type, 1), *older = g->scope.pool;
    CountedLoop loop = open_loop(g);
    Recurrence *rest = add_recurrence(g, &loop, start),
               *count = add_recurrence(g, &loop, gen_constant(g, I32));
    unsigned form = gen_below(g, 3);
    rest->next = form == 0 ? gen_emit(g, type, "and $t, $v", rest->phi,
                                      gen_emit(g, type, "add $t, -1", rest->phi))
                           : gen_emit(g, type, "$s $t, $d", form == 1 ? "lshr" : "shl", rest->phi,
                                      gen_chance(g, 80) ? 1 : 2);
    count->next = gen_emit(g, I32, "add $s$t, $d", gen_flag(g, "nsw "), count->phi,
                           gen_chance(g, 70) ? 1 : -1);
    close_loop(g, &loop,
               gen_emit(g, I1, "icmp ne $t, 0", gen_chance(g, 70) ? rest->next : rest->phi), true,
               "");
    g->scope.pool = older;
    assign_to_variable(g, gen_chance(g, 70) ? count->next : count->phi);
}
