// The table of mutators, and the loop that applies them and verifies the result.
#include "fuzz/mutate/mutate.h"

#include "core/llvm/tidy.h"
#include "fuzz/mutate/mutation.h"

enum { TRIES = 12, MOST_STACKED = 3, SPLICES = 2 };

static const struct {
    const char *name;
    unsigned weight;
    Mutator *on_module;
    TextMutator *on_text;
} MUTATORS[] = {
    // The splices come first.
    {"graft-expression", 6, mutate_graft_expression, NULL},
    {"graft-function", 2, mutate_graft_function, NULL},
    {"add-edge", 5, mutate_add_edge, NULL},
    {"redirect-edge", 3, mutate_redirect_edge, NULL},
    {"remove-edge", 3, mutate_remove_edge, NULL},
    {"split-edge", 1, mutate_split_edge, NULL},
    {"swap-successors", 1, mutate_swap_successors, NULL},
    {"guard", 3, mutate_guard, NULL},
    {"twin", 3, mutate_twin, NULL},
    {"repeat", 2, mutate_repeat, NULL},
    {"operand", 14, mutate_operand, NULL},
    {"constant", 10, mutate_constant, NULL},
    {"swap-operands", 2, mutate_swap_operands, NULL},
    {"insert", 6, mutate_insert, NULL},
    {"recompute", 6, mutate_recompute, NULL},
    {"move", 4, mutate_move, NULL},
    {"delete", 7, mutate_delete, NULL},
    {"undef-phi", 2, mutate_undef_phi, NULL},
    {"uniformity", 4, mutate_uniformity, NULL},
    {"add-flag", 18, NULL, mutate_add_flag},
    {"drop-flag", 5, NULL, mutate_drop_flag},
    {"keyword", 14, NULL, mutate_keyword},
    {"type", 1, NULL, mutate_type},
};

const char *mutator_name(unsigned mutator) {
    return mutator < G_N_ELEMENTS(MUTATORS) ? MUTATORS[mutator].name : NULL;
}

// Among the first `count`.
static unsigned draw_mutator(Rng *rng, unsigned count) {
    unsigned total = 0, mutator = 0;
    for (unsigned i = 0; i < count; i++)
        total += MUTATORS[i].weight;
    for (unsigned rest = rng_below(rng, total); rest >= MUTATORS[mutator].weight; mutator++)
        rest -= MUTATORS[mutator].weight;
    return mutator;
}

static LLVMValueRef pick_definition(Rng *rng, LLVMModuleRef module) {
    if (!module)
        return NULL;
    g_auto(ValueList) functions = module_definitions(module);
    return functions.count ? functions.at[rng_below(rng, functions.count)] : NULL;
}

static LLVMModuleRef parse(LLVMContextRef context, Program program) {
    return program.text ? module_parse(context, program.text, program.size, "", NULL) : NULL;
}

// A program as text or as a valid module, whichever the last mutator left.
typedef struct {
    LLVMContextRef context;
    Rng rng;
    GString *text; // stale if `edited`
    LLVMModuleRef module;
    bool edited;
    Program donor;
} Mutant;

static void print(Mutant *mutant) {
    if (!mutant->edited)
        return;
    module_drop_unused(mutant->module);
    g_autofree char *text = module_bare_text(mutant->module);
    g_string_assign(mutant->text, text);
    mutant->edited = false;
}

static bool apply_to_text(Mutant *mutant, TextMutator *mutator) {
    print(mutant);
    g_autoptr(GString) text = g_string_new_len(mutant->text->str, (gssize)mutant->text->len);
    LLVMModuleRef module = mutator(&mutant->rng, text)
                               ? parse(mutant->context, (Program){text->str, text->len})
                               : NULL;
    if (!module)
        return false;
    LLVMDisposeModule(mutant->module);
    mutant->module = module;
    g_string_assign(mutant->text, text->str);
    return true;
}

static bool apply_to_module(Mutant *mutant, unsigned mutator) {
    if (!mutant->module &&
        !(mutant->module = parse(mutant->context, (Program){mutant->text->str, mutant->text->len})))
        return false;
    g_autoptr(LLVMModule) donor = mutator < SPLICES ? parse(mutant->context, mutant->donor) : NULL;
    g_autoptr(LLVMModule) copy = LLVMCloneModule(mutant->module);
    Mutation m = {.rng = {rng_next(&mutant->rng)}};
    m.function = pick_definition(&m.rng, copy);
    m.donor = pick_definition(&m.rng, donor);
    if (!m.function)
        return false;
    edit_remove_unreachable_blocks(m.function);
    if (!MUTATORS[mutator].on_module(&m))
        return false;
    edit_remove_unreachable_blocks(m.function);
    if (!edit_repair_ssa(m.function, LLVMConstNull) || !module_verify(copy, NULL))
        return false;
    LLVMDisposeModule(mutant->module);
    mutant->module = g_steal_pointer(&copy);
    mutant->edited = true;
    return true;
}

static bool apply(Mutant *mutant, unsigned mutator) {
    TextMutator *on_text = MUTATORS[mutator].on_text;
    return on_text ? apply_to_text(mutant, on_text) : apply_to_module(mutant, mutator);
}

static Mutant begin(LLVMContextRef context, Program program, Program donor, uint64_t seed) {
    return (Mutant){
        context, {seed}, g_string_new_len(program.text, (gssize)program.size), .donor = donor};
}

static char *finish(Mutant *mutant, bool changed) {
    print(mutant);
    LLVMDisposeModule(mutant->module);
    return g_string_free(mutant->text, !changed);
}

static char *stack(Mutant mutant, unsigned first_choices) {
    unsigned applied = 0, wanted = 1 + rng_below(&mutant.rng, MOST_STACKED);
    for (unsigned i = 0; i < TRIES && applied < wanted; i++) {
        unsigned choices = applied || i >= TRIES / 2 ? G_N_ELEMENTS(MUTATORS) : first_choices;
        applied += apply(&mutant, draw_mutator(&mutant.rng, choices));
    }
    return finish(&mutant, applied);
}

char *mutate_program(LLVMContextRef context, Program program, Program donor, uint64_t seed) {
    return stack(begin(context, program, donor, seed), G_N_ELEMENTS(MUTATORS));
}

char *mutate_crossover(LLVMContextRef context, Program program, Program donor, uint64_t seed) {
    return stack(begin(context, program, donor, seed), SPLICES);
}

char *mutate_with(unsigned mutator, LLVMContextRef context, Program program, Program donor,
                  uint64_t seed) {
    Mutant mutant = begin(context, program, donor, seed);
    return finish(&mutant, apply(&mutant, mutator));
}
