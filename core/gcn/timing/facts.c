#include "core/gcn/timing/facts.h"

#include <string.h>

enum { SCC_BIT = LOCATION_M0 + 1 };

typedef struct {
    enum { ANY_VALUE, NOT_ZERO, CONSTANT } kind;
    uint64_t bits;
} Known;

static const Known anything = {ANY_VALUE, 0}, not_zero = {NOT_ZERO, 0};

static Known constant(uint64_t bits) {
    return (Known){CONSTANT, bits};
}

static bool is_zero(Known known) {
    return known.kind == CONSTANT && !known.bits;
}

static bool is_nonzero(Known known) {
    return known.kind == NOT_ZERO || (known.kind == CONSTANT && known.bits);
}

static bool same_fact(const Fact *a, const Fact *b) {
    return a->first == b->first && a->count == b->count && a->differs == b->differs &&
           a->value == b->value;
}

static bool has_fact(const Facts *facts, const Fact *fact) {
    for (unsigned i = 0; i < facts->count; i++)
        if (same_fact(&facts->at[i], fact))
            return true;
    return false;
}

static Known known_in(const Facts *facts, Location first, unsigned count) {
    uint64_t bits = 0;
    unsigned found = 0;
    bool has_bit = false;
    for (const Fact *fact = facts->at; fact < facts->at + facts->count; fact++) {
        if (fact->first < first || fact->first + fact->count > first + count)
            continue;
        has_bit |= fact->differs ? !fact->value : fact->value != 0;
        if (!fact->differs) {
            bits |= fact->value << 32 * (fact->first - first);
            found++;
        }
    }
    return found == count ? constant(bits) : has_bit ? not_zero : anything;
}

static void forget(Facts *facts, Location first, unsigned count) {
    RegisterUse written = {first, .count = count};
    for (unsigned i = facts->count; i-- > 0;)
        if (use_overlaps(&written, facts->at[i].first, facts->at[i].count))
            facts->at[i] = facts->at[--facts->count];
    if (first == LOCATION_SCC || use_overlaps(&written, facts->if_scc.first, facts->if_scc.count))
        facts->if_scc = (Fact){0};
}

// 1 if it holds, 0 if it does not, and else -1.
static int decide(const Facts *facts, Fact fact) {
    Known known = known_in(facts, fact.first, fact.count);
    if (known.kind == CONSTANT)
        return (known.bits != fact.value) == fact.differs;
    if ((known.kind == NOT_ZERO && !fact.value) ||
        has_fact(facts, &(Fact){fact.value, fact.first, fact.count, true}))
        return fact.differs;
    return -1;
}

// False if it contradicts what is known.
static bool assume(Facts *facts, Fact fact) {
    int holds = decide(facts, fact);
    if (holds >= 0)
        return holds;
    for (unsigned i = 0; i < (fact.differs ? 1U : fact.count); i++) {
        Fact part = fact.differs
                        ? fact
                        : (Fact){(uint32_t)(fact.value >> 32 * i), fact.first + i, .count = 1};
        if (!fact.differs && known_in(facts, part.first, 1).kind == CONSTANT) {
            if (!has_fact(facts, &part))
                return false;
        } else if (facts->count < MOST_FACTS) {
            facts->at[facts->count++] = part;
        }
    }
    return true;
}

static void set(Facts *facts, Location first, unsigned count, Known known) {
    if (known.kind != ANY_VALUE && location_is_scalar(first))
        assume(facts,
               (Fact){known.bits & bits_ones(32 * count), first, count, known.kind == NOT_ZERO});
}

static Known read_operand(const Facts *facts, const Operand *operand, unsigned count) {
    if (operand->kind == OPERAND_REGISTER && operand->count == count)
        return known_in(facts, operand->location, count);
    // Whether a literal is sign-extended depends on the opcode.
    bool is_plain = count == 1 || !operand->is_literal ||
                    (operand->integer >= 0 && operand->integer <= INT32_MAX);
    return operand->kind == OPERAND_INTEGER && is_plain
               ? constant(operand->integer & (uint64_t)bits_ones(32 * count))
               : anything;
}

static Known known_not(Known a, uint64_t ones) {
    return a.kind == CONSTANT ? constant(~a.bits & ones) : anything;
}

static Known known_and(Known a, Known b, uint64_t ones) {
    if (is_zero(a) || is_zero(b) || (a.kind == CONSTANT && b.kind == CONSTANT))
        return constant(is_zero(a) || is_zero(b) ? 0 : a.bits & b.bits);
    return a.kind == CONSTANT && a.bits == ones   ? b
           : b.kind == CONSTANT && b.bits == ones ? a
                                                  : anything;
}

static Known known_or(Known a, Known b) {
    return a.kind == CONSTANT && b.kind == CONSTANT ? constant(a.bits | b.bits)
           : is_nonzero(a) || is_nonzero(b)         ? not_zero
                                                    : anything;
}

static bool starts(const char *name, const char *prefix) {
    return g_str_has_prefix(name, prefix);
}

// `name` is what follows "s_". Sets *is_logic if SCC tells whether the result is nonzero.
static Known compute(const char *name, Known a, Known b, uint64_t ones, bool *is_logic) {
    *is_logic = true;
    if (starts(name, "andn1_") || starts(name, "and_not0_"))
        return known_and(known_not(a, ones), b, ones);
    if (starts(name, "andn2_") || starts(name, "and_not1_"))
        return known_and(a, known_not(b, ones), ones);
    if (starts(name, "and_"))
        return known_and(a, b, ones);
    if (starts(name, "orn2_") || starts(name, "or_not1_"))
        return known_or(a, known_not(b, ones));
    if (starts(name, "or_") && !starts(name, "or_not"))
        return known_or(a, b);
    if (starts(name, "not_"))
        return known_not(a, ones);
    bool is_constant = a.kind == CONSTANT && b.kind == CONSTANT;
    if (starts(name, "xor_"))
        return is_constant ? constant(a.bits ^ b.bits) : is_zero(a) ? b : is_zero(b) ? a : anything;
    *is_logic = false;
    if (starts(name, "mov_"))
        return a;
    if (starts(name, "movk_") && a.kind == CONSTANT)
        return constant((uint32_t)(int16_t)a.bits);
    if (is_constant && opcode_name_matches("add_?32 add_co_?32 !*_f32", name))
        return constant(a.bits + b.bits);
    if (is_constant && opcode_name_matches("sub_?32 sub_co_?32 !*_f32", name))
        return constant(a.bits - b.bits);
    return anything;
}

uint64_t facts_fold(const Opcode *opcode, uint64_t a, uint64_t b, uint64_t otherwise) {
    bool is_logic;
    Known result =
        compute(opcode->name + strlen("s_"), constant(a), constant(b), UINT64_MAX, &is_logic);
    return result.kind == CONSTANT ? result.bits : otherwise;
}

// `name` is like "lg_u32".
static void compare(Facts *facts, const Instruction *instruction, const char *name) {
    const Operand *left = &instruction->operands[0], *right = &instruction->operands[1];
    unsigned count = g_str_has_suffix(name, "64") ? 2 : 1;
    Known a = read_operand(facts, left, count), b = read_operand(facts, right, count);
    bool is_signed = strstr(name, "_i"), differs = starts(name, "lg");
    if (starts(instruction->opcode->name, "s_cmpk_"))
        b.bits = is_signed ? (uint32_t)(int16_t)b.bits : (uint16_t)b.bits;
    if (left->kind == OPERAND_REGISTER && right->kind == OPERAND_REGISTER &&
        left->location == right->location)
        a = b = constant(0);
    forget(facts, LOCATION_SCC, 1);
    if (strstr(name, "_f") || b.kind != CONSTANT)
        return;
    int holds = -1;
    if (a.kind == CONSTANT) {
        int64_t gap = count == 2  ? a.bits != b.bits
                      : is_signed ? (int64_t)(int32_t)a.bits - (int32_t)b.bits
                                  : (int64_t)a.bits - (int64_t)b.bits;
        holds =
            gap == 0 ? strchr("eq", name[1]) != NULL : differs || *name == (gap < 0 ? 'l' : 'g');
    } else if ((differs || starts(name, "eq")) && left->kind == OPERAND_REGISTER) {
        facts->if_scc = (Fact){b.bits, left->location, count, differs};
        holds = decide(facts, facts->if_scc);
    }
    if (holds >= 0)
        set(facts, LOCATION_SCC, 1, constant(holds));
}

Facts facts_at_entry(const Issues *issues) {
    Facts facts = {0};
    set(&facts, LOCATION_EXEC, issues->setup.wave_size / 32, not_zero);
    return facts;
}

bool facts_show_idle(const Facts *facts, const Issues *issues) {
    return is_zero(known_in(facts, LOCATION_EXEC, issues->setup.wave_size / 32));
}

static void forget_results(Facts *facts, const Issues *issues, const Issue *issue) {
    if (issue->classes & LEAVES)
        *facts = (Facts){0};
    EACH_USE (use, issues, issue)
        if (use->roles & ROLE_WRITE && location_is_scalar(use->first))
            forget(facts, use->first, use->count);
}

static void step_scalar(Facts *facts, const Issues *issues, uint32_t index) {
    const Instruction *instruction = &issues->function->instructions.at[index];
    const Operand *operands = instruction->operands;
    const char *name = instruction->opcode->name + strlen("s_");
    unsigned count = operands[0].count;
    bool saves = strstr(name, "_saveexec_"), is_logic = false;
    Known a = read_operand(facts, &operands[1], count), scc = known_in(facts, LOCATION_SCC, 1);
    Known b = saves                            ? known_in(facts, LOCATION_EXEC, count)
              : instruction->operand_count > 2 ? read_operand(facts, &operands[2], count)
                                               : anything;
    Known result = !starts(name, "cselect_") ? compute(name, a, b, bits_ones(32 * count), &is_logic)
                   : scc.kind != CONSTANT    ? anything
                   : scc.bits                ? a
                                             : b;
    forget_results(facts, issues, &issues->at[index]);
    if (strstr(name, "_wrexec_"))
        return;
    Location place = saves ? LOCATION_EXEC : operands[0].location;
    if (saves && operands[0].location != LOCATION_EXEC)
        set(facts, operands[0].location, count, b);
    set(facts, place, count, result);
    if (is_logic && result.kind != ANY_VALUE)
        set(facts, LOCATION_SCC, 1, constant(is_nonzero(result)));
    else if (is_logic)
        facts->if_scc = (Fact){0, place, count, true};
}

void facts_step(Facts *facts, const Issues *issues, uint32_t index) {
    const Instruction *instruction = &issues->function->instructions.at[index];
    const Issue *issue = &issues->at[index];
    const char *name = instruction->opcode->name;
    const Operand *result = &instruction->operands[0];
    bool has_result = instruction->output_count && result->kind == OPERAND_REGISTER;
    if (issue->classes & IS_SALU && (starts(name, "s_cmp_") || starts(name, "s_cmpk_"))) {
        compare(facts, instruction, strchr(name + strlen("s_"), '_') + 1);
    } else if (issue->classes & IS_SALU && has_result && result->count <= 2) {
        step_scalar(facts, issues, index);
    } else {
        // A comparison gives 0 in the lanes that are off.
        bool gives_zero = instruction->opcode->traits & COMPARES && facts_show_idle(facts, issues);
        forget_results(facts, issues, issue);
        EACH_USE (use, issues, issue)
            if (gives_zero && use->roles & ROLE_WRITE)
                set(facts, use->first, use->count, constant(0));
    }
}

bool facts_branch(Facts *facts, const Issues *issues, uint32_t index, bool is_taken) {
    const char *name = issues->function->instructions.at[index].opcode->name;
    bool is_set = (g_str_has_suffix(name, "nz") || g_str_has_suffix(name, "1")) == is_taken;
    if (starts(name, "s_cbranch_scc")) {
        Fact implied = facts->if_scc;
        implied.differs ^= !is_set;
        return assume(facts, (Fact){is_set, LOCATION_SCC, .count = 1}) &&
               (!implied.count || assume(facts, implied));
    }
    if (!starts(name, "s_cbranch_vcc") && !starts(name, "s_cbranch_exec"))
        return true;
    return assume(facts, (Fact){0, strstr(name, "vcc") ? LOCATION_VCC : LOCATION_EXEC,
                                issues->setup.wave_size / 32, is_set});
}

static ScalarSet set_of(Location first, unsigned count) {
    return first == LOCATION_SCC           ? (ScalarSet)1 << SCC_BIT
           : first < LOCATION_FLAT_SCRATCH ? bits_ones(count) << first
                                           : 0;
}

ScalarSet facts_steering(const Issues *issues, uint32_t index, ScalarSet after) {
    const Issue *issue = &issues->at[index];
    ScalarSet reads = 0, writes = 0;
    EACH_USE (use, issues, issue)
        *(use->roles & ROLE_WRITE ? &writes : &reads) |= set_of(use->first, use->count);
    bool steers = issue->classes & IS_BRANCH ||
                  (issue->classes & IS_SALU && writes & (after | set_of(LOCATION_EXEC, 2)));
    return (after & ~writes) | (steers ? reads : 0);
}

void facts_restrict(Facts *facts, ScalarSet steering) {
    steering |= set_of(LOCATION_EXEC, 2);
    for (unsigned i = facts->count; i-- > 0;)
        if (!(steering & set_of(facts->at[i].first, facts->at[i].count)))
            facts->at[i] = facts->at[--facts->count];
    if (!(steering & set_of(LOCATION_SCC, 1)))
        facts->if_scc = (Fact){0};
}

bool facts_meet(Facts *facts, const Facts *others) {
    unsigned count = facts->count;
    for (unsigned i = count; i-- > 0;)
        if (decide(others, facts->at[i]) != 1)
            facts->at[i] = facts->at[--facts->count];
    bool drops_scc = facts->if_scc.count && !same_fact(&facts->if_scc, &others->if_scc);
    if (drops_scc)
        facts->if_scc = (Fact){0};
    return drops_scc || facts->count < count;
}
