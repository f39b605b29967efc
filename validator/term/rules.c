#include "validator/term/rules.h"

enum { MAX_OPERATORS = 18 };

static const struct {
    const char *name;
    Term (*apply)(const Redex *redex);
    uint8_t ops[MAX_OPERATORS]; // ends at OP_COPY, which no rule sees
} rules[] = {
#define RULE(name, ...) {#name, rule_##name, {__VA_ARGS__}},
#include "validator/term/rules.def"
#undef RULE
};

unsigned rule_count(void) {
    return G_N_ELEMENTS(rules);
}

const char *rule_name(unsigned rule) {
    return rules[rule].name;
}

// One bit a rule.
static const uint64_t *rules_by_operator(void) {
    G_STATIC_ASSERT(G_N_ELEMENTS(rules) <= 64 && OP_COPY == 0);
    static uint64_t masks[OP_COUNT];
    if (!masks[OP_NOT])
        for (unsigned rule = 0; rule < rule_count(); rule++)
            for (const uint8_t *op = rules[rule].ops; *op; op++)
                masks[*op] |= (uint64_t)1 << rule;
    return masks;
}

Term apply_rules(const Redex *redex) {
    TermGraph *graph = redex->graph;
    EACH_LANE (rule, rules_by_operator()[redex->op]) {
        Term result = rules[rule].apply(redex);
        if (result && graph->rule_observer)
            graph->rule_observer(
                graph->context, rule,
                (PureOp){redex->op, redex->width, term_width(graph, redex->a), redex->imm},
                (Term[]){redex->a, redex->b, redex->c}, result);
        if (result)
            return result;
    }
    return NO_TERM;
}
