#include "validator/term/bdd.h"

#include "core/support/rng.h"

#include <string.h>

enum { FIRST_MEMO_COUNT = 1024, WORK = 4000000, WORK_PER_TERM = 400, RESTRICT = UINT32_MAX >> 1 };

BddTable *bdd_table_new(TermGraph *graph) {
    BddTable *table = g_new0(BddTable, 1);
    table->graph = graph;
    table->memos = g_new0(BddMemo, table->memo_count = FIRST_MEMO_COUNT);
    table->budget = WORK;
    VEC_PUSH(table->nodes, (BddNode){.term = TERM_FALSE});
    VEC_PUSH(table->nodes, (BddNode){.term = TERM_TRUE});
    return table;
}

void bdd_table_free(BddTable *table) {
    if (!table)
        return;
    VEC_FREE(table->nodes);
    VEC_FREE(table->of_term);
    g_free(table->buckets);
    g_free(table->memos);
    g_free(table);
}

static uint64_t hash_three(uint32_t a, uint32_t b, uint32_t c) {
    return hash_word(((uint64_t)a << 32 | b) + c * 0x9e3779b97f4a7c15);
}

static Bdd *bucket_of(const BddTable *table, const BddNode *node) {
    return &table->buckets[hash_three(node->atom, node->if_true, node->if_false) &
                           (table->bucket_count - 1)];
}

static void link_node(BddTable *table, Bdd bdd) {
    Bdd *bucket = bucket_of(table, &table->nodes.at[bdd]);
    table->nodes.at[bdd].next_in_bucket = *bucket;
    *bucket = bdd;
}

static Bdd make(BddTable *table, Term atom, Bdd if_true, Bdd if_false) {
    if (if_true == if_false || table->exhausted)
        return if_true;
    if (table->nodes.count >= table->bucket_count) {
        table->bucket_count = MAX(1024, 4 * table->bucket_count);
        g_free(table->buckets);
        table->buckets = g_new0(Bdd, table->bucket_count);
        g_free(table->memos);
        table->memos = g_new0(BddMemo, table->memo_count = 2 * table->bucket_count);
        for (Bdd bdd = BDD_TRUE + 1; bdd < table->nodes.count; bdd++)
            link_node(table, bdd);
    }
    BddNode wanted = {.atom = atom, .if_true = if_true, .if_false = if_false};
    for (Bdd bdd = *bucket_of(table, &wanted); bdd; bdd = table->nodes.at[bdd].next_in_bucket)
        if (!memcmp(&table->nodes.at[bdd], &wanted, offsetof(BddNode, next_in_bucket)))
            return bdd;
    VEC_PUSH(table->nodes, wanted);
    link_node(table, table->nodes.count - 1);
    return table->nodes.count - 1;
}

Bdd bdd_atom(BddTable *table, Term atom) {
    return make(table, atom, BDD_TRUE, BDD_FALSE);
}

static Term atom_of(const BddTable *table, Bdd bdd) {
    return table->nodes.at[bdd].atom;
}

static Bdd branch(const BddTable *table, Bdd bdd, Term atom, bool holds) {
    const BddNode *node = &table->nodes.at[bdd];
    return node->atom != atom ? bdd : holds ? node->if_true : node->if_false;
}

// Returns whether *result is settled, by the memo or because the work has run out.
static bool recall(BddTable *table, uint32_t a, uint32_t b, uint32_t c, Bdd *result) {
    const BddMemo *memo = &table->memos[hash_three(a, b, c) & (table->memo_count - 1)];
    bool known = memo->key[0] == a && memo->key[1] == b && memo->key[2] == c;
    table->exhausted |= !known && --table->budget < 0;
    *result = known ? memo->result : BDD_FALSE;
    return known || table->exhausted;
}

static Bdd remember(BddTable *table, uint32_t a, uint32_t b, uint32_t c, Bdd result) {
    if (!table->exhausted)
        table->memos[hash_three(a, b, c) & (table->memo_count - 1)] = (BddMemo){{a, b, c}, result};
    return result;
}

Bdd bdd_select(BddTable *table, Bdd condition, Bdd if_true, Bdd if_false) {
    if_true = if_true == condition ? BDD_TRUE : if_true;
    if_false = if_false == condition ? BDD_FALSE : if_false;
    if (condition <= BDD_TRUE || if_true == if_false)
        return condition == BDD_TRUE ? if_true : if_false;
    Bdd result = condition, arms[2];
    if ((if_true == BDD_TRUE && if_false == BDD_FALSE) ||
        recall(table, condition, if_true, if_false, &result))
        return result;
    Term atom =
        MAX(atom_of(table, condition), MAX(atom_of(table, if_true), atom_of(table, if_false)));
    for (int holds = 0; holds < 2; holds++)
        arms[holds] =
            bdd_select(table, branch(table, condition, atom, holds),
                       branch(table, if_true, atom, holds), branch(table, if_false, atom, holds));
    return remember(table, condition, if_true, if_false, make(table, atom, arms[1], arms[0]));
}

Bdd bdd_restrict(BddTable *table, Bdd a, Bdd care) {
    Bdd result;
    if (a <= BDD_TRUE || care <= BDD_TRUE)
        return a;
    if (a == care)
        return BDD_TRUE;
    if (recall(table, a, care, RESTRICT, &result))
        return result;
    Term atom = MAX(atom_of(table, a), atom_of(table, care));
    Bdd care_true = branch(table, care, atom, true), care_false = branch(table, care, atom, false);
    if (atom != atom_of(table, a)) {
        result = bdd_restrict(table, a, bdd_or(table, care_true, care_false));
    } else if (care_true == BDD_FALSE || care_false == BDD_FALSE) {
        result = bdd_restrict(table, branch(table, a, atom, care_true != BDD_FALSE),
                              MAX(care_true, care_false));
    } else {
        Bdd if_true = bdd_restrict(table, branch(table, a, atom, true), care_true);
        result = make(table, atom, if_true,
                      bdd_restrict(table, branch(table, a, atom, false), care_false));
    }
    return remember(table, a, care, RESTRICT, result);
}

BddAttempt bdd_begin_attempt(BddTable *table, int64_t work) {
    BddAttempt attempt = {table->budget, table->exhausted};
    table->budget = work;
    return attempt;
}

bool bdd_end_attempt(BddTable *table, BddAttempt attempt) {
    bool enough = !table->exhausted;
    table->budget = attempt.budget;
    table->exhausted = attempt.exhausted;
    return enough;
}

bool term_is_logic(const TermGraph *graph, Term term) {
    unsigned op = term_op(graph, term);
    return term_width(graph, term) == 1 &&
           (op == OP_NOT || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SELECT);
}

Bdd bdd_combine(BddTable *table, WaveOp op, const Bdd *operands) {
    switch (op) {
    case OP_NOT:
        return bdd_not(table, operands[0]);
    case OP_AND:
        return bdd_and(table, operands[0], operands[1]);
    case OP_OR:
        return bdd_or(table, operands[0], operands[1]);
    case OP_XOR:
        return bdd_select(table, operands[0], bdd_not(table, operands[1]), operands[1]);
    default:
        return bdd_select(table, operands[0], operands[1], operands[2]);
    }
}

bool bdd_is_known(const BddTable *table, Term term) {
    return term < table->of_term.count && table->of_term.at[term];
}

Bdd bdd_of_term(BddTable *table, Term term) {
    const TermGraph *graph = table->graph;
    if (term_is_constant(graph, term) || term_op(graph, term) == TERM_ANY)
        return term == TERM_TRUE ? BDD_TRUE : BDD_FALSE;
    if (!term_is_logic(graph, term))
        return bdd_atom(table, term);
    if (*index_entry(&table->of_term, term))
        return *index_entry(&table->of_term, term) - 1;
    Bdd operands[3] = {0};
    for (unsigned i = 0; i < term_node(graph, term)->count; i++)
        operands[i] = bdd_of_term(table, term_operand(graph, term, i));
    BddAttempt attempt = bdd_begin_attempt(table, WORK_PER_TERM);
    Bdd bdd = bdd_combine(table, term_op(graph, term), operands);
    if (!bdd_end_attempt(table, attempt))
        bdd = bdd_atom(table, term);
    if (!table->exhausted)
        *index_entry(&table->of_term, term) = bdd + 1;
    return bdd;
}

Term bdd_term(BddTable *table, Bdd bdd) {
    BddNode node = table->nodes.at[bdd];
    if (node.term)
        return node.term;
    Term if_true = bdd_term(table, node.if_true);
    Term term = term_select(table->graph, node.atom, if_true, bdd_term(table, node.if_false));
    if (term_is_logic(table->graph, term) && !*index_entry(&table->of_term, term))
        *index_entry(&table->of_term, term) = bdd + 1;
    return table->nodes.at[bdd].term = term;
}
