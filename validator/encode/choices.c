// Free choices. Each of the target's is a variable. The source may set its own to anything that it
// could know, and sets them to their counterparts' in the target.
#include "core/support/rng.h"
#include "validator/encode/walk.h"
#include "validator/match/branches.h"
#include "validator/term/rules.h"

enum { KIND_APPROXIMATE = 0xff };
// What speaks for a counterpart. Each outweighs all that follow it.
enum { SAME_KIND = 32, PATHS_MEET = 16, SAME_PATHS = 8, UNUSED = 4 };

static unsigned kind_of(const WaveInst *inst) {
    return inst->op == OP_APPROXIMATE ? KIND_APPROXIMATE : inst->imm & 0xff;
}

// Counterparts have the same natural value; for floats, whichever NaN that may be.
static Term key_term(Walk *walk, unsigned kind, Term natural) {
    TermGraph *graph = walk->graph;
    bool is_canonical =
        term_op(graph, natural) == OP_NAN_PICK && term_operand(graph, natural, 2) == TERM_FALSE;
    return kind == CHOICE_NAN || (kind == KIND_APPROXIMATE && is_canonical)
               ? term_float_core(graph, natural)
               : natural;
}

static void *counterpart_key(const Lane *lane, unsigned kind, Term key) {
    return GSIZE_TO_POINTER((uint64_t)key << 32 | lane->id << 8 | kind);
}

static uint32_t latest_counterpart(const Walk *walk, const Lane *lane, unsigned kind, Term key) {
    return GPOINTER_TO_UINT(
        g_hash_table_lookup(walk->encoder->latest_counterpart, counterpart_key(lane, kind, key)));
}

static TargetChoice *counterpart_at(const Walk *walk, uint32_t index_plus_one) {
    return &walk->encoder->target_choices.at[index_plus_one - 1];
}

// Choices that no path makes both of can be one variable, so copies in two arms need no telling
// apart.
static Term shareable_variable(Walk *walk, const Lane *lane, const WaveInst *inst,
                               uint32_t latest) {
    enum { LOOKED_AT = 16 };
    Term barred[LOOKED_AT], found = NO_TERM;
    unsigned count = 0, barred_count = 0;
    for (uint32_t at = latest; at; at = counterpart_at(walk, at)->next_alike) {
        const TargetChoice *counterpart = counterpart_at(walk, at);
        if (++count > LOOKED_AT)
            return NO_TERM;
        if (counterpart->imm != inst->imm || counterpart->loop != current_loop(walk) ||
            bdd_and(walk->bdds, counterpart->guard, lane->guard) != BDD_FALSE)
            barred[barred_count++] = counterpart->variable;
    }
    for (uint32_t at = latest; at; at = counterpart_at(walk, at)->next_alike) {
        bool is_free = true;
        for (unsigned i = 0; i < barred_count; i++)
            is_free &= barred[i] != counterpart_at(walk, at)->variable;
        found = is_free ? counterpart_at(walk, at)->variable : found;
    }
    return found;
}

static Term choose_for_target(Walk *walk, Lane *lane, const WaveInst *inst, Term natural,
                              Term when) {
    Encoder *encoder = walk->encoder;
    unsigned kind = kind_of(inst);
    Term key = key_term(walk, kind, natural);
    uint32_t latest = latest_counterpart(walk, lane, kind, key);
    Term variable = shareable_variable(walk, lane, inst, latest);
    if (!variable) {
        // The key names all that the function records, so encoding again finds the same one.
        uint64_t identity = hash_combine((uint64_t)natural << 32 | encoder->target_choices.count,
                                         (uint64_t)current_loop(walk) << 8 | kind);
        bool is_redrawn = kind == CHOICE_UNDEF || kind == KIND_APPROXIMATE;
        variable = term_apply(walk->graph,
                              (Function){.kind = FUNCTION_FRESH,
                                         .type.width = term_width(walk->graph, natural),
                                         .key = identity | (uint64_t)1 << 63,
                                         .natural = natural,
                                         .flags = is_redrawn ? TERM_HAS_UNDEF : 0,
                                         .scope = current_loop(walk)},
                              NULL, 0);
    }
    Term result = kind == CHOICE_NAN ? variable : term_select(walk->graph, when, variable, natural);
    VEC_PUSH(encoder->target_choices, (TargetChoice){.variable = variable,
                                                     .result = result,
                                                     .key = key,
                                                     .is_approximation = inst->op == OP_APPROXIMATE,
                                                     .guard = lane->guard,
                                                     .reg = inst->result,
                                                     .imm = inst->imm,
                                                     .next_alike = latest,
                                                     .loop = current_loop(walk),
                                                     .lane = lane->id});
    g_hash_table_insert(encoder->latest_counterpart, counterpart_key(lane, kind, key),
                        GUINT_TO_POINTER(encoder->target_choices.count));
    return result;
}

// A choice that the target makes anew in each trip is no value for one made before the loop.
static int rate_counterpart(Walk *walk, const Lane *lane, const WaveInst *inst,
                            const TargetChoice *counterpart) {
    if (!has_entered(walk, counterpart->loop) ||
        (inst->op == OP_APPROXIMATE && counterpart->imm & ~inst->imm))
        return -1;
    int paths = counterpart->guard == lane->guard ? 3
                : bdd_implies(walk->bdds, lane->guard, counterpart->guard)
                    ? 2
                    : bdd_and(walk->bdds, lane->guard, counterpart->guard) != BDD_FALSE;
    return SAME_KIND * (counterpart->imm == inst->imm) + PATHS_MEET * (paths > 0) +
           SAME_PATHS * (paths == 3) + UNUSED * !counterpart->is_used + paths;
}

static TargetChoice *find_counterpart(Walk *walk, const Lane *lane, const WaveInst *inst,
                                      Term key) {
    enum { LOOKED_AT = 256 };
    TargetChoice *best = NULL;
    int best_score = 0, count = 0;
    for (uint32_t at = latest_counterpart(walk, lane, kind_of(inst), key);
         at && count++ < LOOKED_AT; at = counterpart_at(walk, at)->next_alike) {
        int score = rate_counterpart(walk, lane, inst, counterpart_at(walk, at));
        // Of equals, an unused one is taken in order, and a used one is the nearest.
        if (score > best_score || (score == best_score && (!best || !best->is_used))) {
            best = counterpart_at(walk, at);
            best_score = score;
        }
    }
    if (best && !walk->is_probing)
        best->is_used = true;
    return best;
}

// A pass that merged the operation with one from another path left it other operands.
static TargetChoice *find_counterpart_by_samples(Walk *walk, const Lane *lane, const WaveInst *inst,
                                                 Term key) {
    enum { LOOKED_AT = 4000 };
    Encoder *encoder = walk->encoder;
    Samples *samples = &encoder->matcher->samples;
    const TermGraph *graph = walk->graph;
    if (!encoder->matcher->is_on || encoder->target_choices.count > LOOKED_AT)
        return NULL;
    LaneMask here = samples_where(samples, bdd_term(walk->bdds, lane->guard));
    TargetChoice *best = NULL;
    int best_score = 0;
    VEC_EACH (counterpart, encoder->target_choices) {
        uint64_t support = term_node(graph, key)->support;
        if (counterpart->imm != inst->imm ||
            counterpart->is_approximation != (inst->op == OP_APPROXIMATE) ||
            counterpart->lane != lane->id ||
            term_width(graph, counterpart->key) != term_width(graph, key) ||
            __builtin_popcountll(support & ~term_node(graph, counterpart->key)->support) > 1)
            continue;
        LaneMask agree = samples_agree(samples, key, counterpart->key);
        int score = here & ~agree || __builtin_popcountll(agree) < 4
                        ? -1
                        : rate_counterpart(walk, lane, inst, counterpart);
        score = score < SAME_KIND + PATHS_MEET ? -1 : score + 2 * __builtin_popcountll(agree);
        if (score > best_score) {
            best = counterpart;
            best_score = score;
        }
    }
    // An approximation may only stand in for one of the same value.
    if (best && inst->op == OP_APPROXIMATE &&
        !match_terms(encoder->matcher, key, best->key, lane->guard))
        return NULL;
    return best;
}

static bool may_be_float(const TermGraph *graph, Term term) {
    unsigned op = term_op(graph, term), width = term_width(graph, term);
    return (width == 16 || width == 32 || width == 64) &&
           (op >= OP_COUNT || op == OP_SELECT || wave_ops[op].properties & OP_IS_FLOAT);
}

// What the source picks where the target has no such choice left.
static Term without_counterpart(Walk *walk, const WaveInst *inst, Term natural, Term when) {
    TermGraph *graph = walk->graph;
    bool is_undef = kind_of(inst) == CHOICE_UNDEF;
    if (kind_of(inst) == CHOICE_FREEZE ||
        (is_undef && !(term_node(graph, natural)->flags & TERM_IN_TARGET) &&
         walk->encoder->matcher->is_on)) {
        unsigned last_scope = 0;
        while (has_entered(walk, last_scope + 1))
            last_scope++;
        Term guess = match_guess(walk->encoder->matcher, natural, is_undef ? when : TERM_FALSE,
                                 last_scope, is_undef);
        return guess ? guess : natural;
    }
    // Of two alternatives, the one that the target computes.
    Term same = inside(graph, when, OP_NOT);
    if (kind_of(inst) != CHOICE_FLOAT || term_op(graph, same) != OP_EQ ||
        term_node(graph, natural)->flags & TERM_IN_TARGET)
        return natural;
    Term other = term_operand(graph, same, term_operand(graph, same, 0) == natural);
    Term core = term_float_core(graph, other);
    return term_node(graph, core)->flags & TERM_IN_TARGET ? other : natural;
}

// A frozen condition that is always poison goes the way of the target's next branch, unless that
// may depend on a loop which is still ahead.
static Term follow_next_branch(Walk *walk, const Lane *lane) {
    Encoder *encoder = walk->encoder;
    Branch *branch = match_next_branch(encoder->matcher, lane->guard);
    if (!branch || walk->is_probing)
        return NO_TERM;
    for (unsigned loop = 1; loop <= term_node(walk->graph, branch->condition)->scope; loop++)
        if (!has_entered(walk, loop) &&
            bdd_and(walk->bdds, lane->guard, encoder->target.loops.at[loop - 1].entered) !=
                BDD_FALSE)
            return NO_TERM;
    return branch->condition;
}

static Term choose_for_source(Walk *walk, Lane *lane, const WaveInst *inst, Term natural,
                              Term when) {
    TermGraph *graph = walk->graph;
    unsigned kind = kind_of(inst);
    Term way = walk->encoder->options.counts_trips && kind == CHOICE_FREEZE && when == TERM_TRUE &&
                       term_width(graph, natural) == 1
                   ? follow_next_branch(walk, lane)
                   : NO_TERM;
    if (way)
        return way;
    Term key = key_term(walk, kind, natural);
    const TargetChoice *counterpart = find_counterpart(walk, lane, inst, key);
    Term value = counterpart ? counterpart->result : NO_TERM;
    if (!counterpart && (kind == CHOICE_NAN || kind == KIND_APPROXIMATE) &&
        may_be_float(graph, key) &&
        (counterpart = find_counterpart(walk, lane, inst, term_negated(graph, key))))
        value = kind == CHOICE_NAN ? counterpart->result : term_negated(graph, counterpart->result);
    if (!counterpart && (counterpart = find_counterpart_by_samples(walk, lane, inst, key)))
        value = counterpart->variable;
    walk->last_nan = kind == CHOICE_NAN ? counterpart : walk->last_nan;
    if (kind == CHOICE_NAN)
        return counterpart ? value
                           : term_fresh(graph, (Function){.kind = FUNCTION_FRESH,
                                                          .type.width = term_width(graph, natural),
                                                          .natural = natural});
    value = value ? value : without_counterpart(walk, inst, natural, when);
    // An alternative that differs only where the source is free needs no select.
    bool is_alternative = term_op(graph, inside(graph, when, OP_NOT)) == OP_EQ &&
                          term_not(graph, term_eq(graph, natural, value)) == when;
    return is_alternative ? value : term_select(graph, when, value, natural);
}

Term encode_choice(Walk *walk, Lane *lane, const WaveInst *inst) {
    Encoder *encoder = walk->encoder;
    TermGraph *graph = walk->graph;
    Term natural = read_term(walk, lane, inst->in[0]), when = read_term(walk, lane, inst->in[1]);
    if (when == TERM_FALSE)
        return natural;
    if (!walk->is_source)
        return choose_for_target(walk, lane, inst, natural, when);
    encoder->used_source_choices = true;
    // An approximation is anything when it has to explain a difference, but no proof may use that.
    if (!encoder->options.frees_source_choices ||
        (inst->op == OP_APPROXIMATE && !encoder->options.world))
        return choose_for_source(walk, lane, inst, natural, when);
    Term likely =
        encoder->options.world ? natural : choose_for_source(walk, lane, inst, natural, when);
    Function choice = {.kind = FUNCTION_SOURCE_CHOICE,
                       .type.width = term_width(graph, natural),
                       .natural = likely};
    return term_select(graph, when, term_fresh(graph, choice), natural);
}

static void collect_disjuncts(const TermGraph *graph, Term term, TermVec *parts) {
    if (term_op(graph, term) == OP_OR) {
        collect_disjuncts(graph, term_operand(graph, term, 0), parts);
        collect_disjuncts(graph, term_operand(graph, term, 1), parts);
    } else if (term != TERM_FALSE) {
        VEC_PUSH(*parts, term);
    }
}

// Whether the target's NaN has its payload from operands that the source's operation has too.
static bool allows_all(const TermGraph *graph, const TermVec *ways, Term target_allows) {
    if (term_op(graph, target_allows) == OP_OR)
        return allows_all(graph, ways, term_operand(graph, target_allows, 0)) &&
               allows_all(graph, ways, term_operand(graph, target_allows, 1));
    VEC_EACH (way, *ways)
        if (*way == target_allows)
            return true;
    return target_allows == TERM_FALSE;
}

// An operand itself, up to its sign, if the operation leaves its value alone.
static Term unchanged_operand(TermGraph *graph, const WaveInst *inst, const TermVec *ways,
                              Term core) {
    VEC_EACH (way, *ways) {
        Term operand = term_op(graph, *way) == OP_NAN_FROM ? term_operand(graph, *way, 1) : NO_TERM;
        for (int signs = 0; operand && signs < 4; signs++) {
            if (term_float_core(graph, operand) == core)
                return operand;
            operand = term_make(graph, signs == 1 ? OP_FABS : OP_FNEG, term_width(graph, core),
                                inst->imm, operand, NO_TERM, NO_TERM);
        }
    }
    return NO_TERM;
}

// Passing a payload on leaves later operations the most to choose from.
static Term first_nan_operand(TermGraph *graph, const WaveInst *inst, const TermVec *ways,
                              Term core) {
    Term nan = term_constant(graph, term_width(graph, core), 0);
    VEC_EACH (way, *ways) {
        Term from = *way, is_nan = TERM_TRUE;
        for (unsigned i = 0; term_op(graph, *way) == OP_AND && i < 2; i++) {
            Term part = term_operand(graph, *way, i);
            *(term_op(graph, part) == OP_NAN_FROM ? &from : &is_nan) = part;
        }
        if (term_op(graph, from) != OP_NAN_FROM)
            continue;
        Term operand = term_operand(graph, from, 1);
        is_nan = term_and(graph, is_nan,
                          term_make(graph, OP_FISNAN, 1, inst->imm, operand, NO_TERM, NO_TERM));
        nan = term_select(graph, is_nan, operand, nan);
    }
    return term_make(graph, OP_NAN_PICK, term_width(graph, core), inst->imm, core, nan, TERM_TRUE);
}

static TargetChoice *counterpart_with_variable(Walk *walk, const Lane *lane, Term core,
                                               Term variable) {
    for (uint32_t at = latest_counterpart(walk, lane, CHOICE_NAN, core); at;
         at = counterpart_at(walk, at)->next_alike)
        if (counterpart_at(walk, at)->variable == variable)
            return counterpart_at(walk, at);
    return NULL;
}

// The source's NaN is chosen here, where its operands are known: the choice itself was a stand-in.
Term encode_nan_pick(Walk *walk, Lane *lane, const WaveInst *inst) {
    TermGraph *graph = walk->graph;
    Term exact = read_term(walk, lane, inst->in[0]), choice = read_term(walk, lane, inst->in[1]);
    Term allows = read_term(walk, lane, inst->in[2]), core = term_float_core(graph, exact);
    Term picked =
        term_make(graph, OP_NAN_PICK, term_width(graph, exact), inst->imm, exact, choice, allows);
    const Function *function = term_function(graph, choice);
    if (!function || function->kind != FUNCTION_FRESH || term_op(graph, picked) != OP_NAN_PICK)
        return picked;
    TargetChoice *counterpart = counterpart_with_variable(walk, lane, core, choice);
    if (!walk->is_source) {
        if (counterpart) {
            counterpart->picked = picked;
            counterpart->allowed = allows;
        }
        return picked;
    }
    if (term_node(graph, picked)->flags & TERM_IN_TARGET)
        return picked;
    bool is_negated = !counterpart && may_be_float(graph, core);
    counterpart = is_negated
                      ? counterpart_with_variable(walk, lane, term_negated(graph, core), choice)
                      : counterpart;
    TermVec ways = {0};
    collect_disjuncts(graph, allows, &ways);
    Term result =
        counterpart && counterpart->picked && allows_all(graph, &ways, counterpart->allowed)
            ? (is_negated ? term_negated(graph, counterpart->picked) : counterpart->picked)
            : unchanged_operand(graph, inst, &ways, core);
    if (!result)
        result = walk->last_nan ? picked : first_nan_operand(graph, inst, &ways, core);
    VEC_FREE(ways);
    return result;
}
