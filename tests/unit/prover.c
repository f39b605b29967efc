// The prover alone, with execution switched off, against trying every input of programs on 4-bit
// integers. Half of the outputs are broken on purpose.
#include "core/llvm/module.h"
#include "core/llvm/pipeline.h"
#include "tests/support/breakage.h"
#include "tests/support/test.h"
#include "validator/check.h"
#include "validator/refute/trial.h"

enum { PROGRAMS = 160, POISON = 16, VALUES = 17 };

static const char *const variables[] = {"%x", "%y", "%z"};

static void write_operand(GString *text, Rng *rng, unsigned *next) {
    if (rng_percent(rng, 30))
        g_string_append_printf(text, "  %%v%u = add i4 0, %u\n", ++*next, rng_below(rng, 8));
    else
        g_string_append_printf(text, "  %%v%u = load i4, ptr %s\n", ++*next,
                               RNG_PICK(rng, variables));
}

static unsigned write_condition(GString *text, Rng *rng, unsigned *next) {
    static const char *const predicates[] = {"eq", "ne", "ult", "slt", "ugt", "sge"};
    write_operand(text, rng, next);
    write_operand(text, rng, next);
    unsigned own = ++*next;
    g_string_append_printf(text, "  %%v%u = icmp %s i4 %%v%u, %%v%u\n", own,
                           RNG_PICK(rng, predicates), own - 2, own - 1);
    return own;
}

static void write_assignment(GString *text, Rng *rng, unsigned *next) {
    static const char *const ops[] = {"add",     "add nsw", "sub",  "sub nuw", "mul",
                                      "mul nsw", "and",     "or",   "xor",     "shl",
                                      "lshr",    "ashr",    "udiv", "srem"};
    unsigned condition = rng_percent(rng, 25) ? write_condition(text, rng, next) : 0;
    write_operand(text, rng, next);
    write_operand(text, rng, next);
    unsigned own = ++*next;
    if (condition)
        g_string_append_printf(text, "  %%v%u = select i1 %%v%u, i4 %%v%u, i4 %%v%u\n", own,
                               condition, own - 2, own - 1);
    else
        g_string_append_printf(text, "  %%v%u = %s i4 %%v%u, %%v%u\n", own, RNG_PICK(rng, ops),
                               own - 2, own - 1);
    g_string_append_printf(text, "  store i4 %%v%u, ptr %s\n", own, RNG_PICK(rng, variables));
}

// Loops count up to one of the arguments, so that the inputs decide every trip count up to 15.
static void write_statements(GString *text, Rng *rng, unsigned *next, unsigned depth) {
    for (unsigned count = 1 + rng_below(rng, 3); count--;) {
        unsigned kind = depth ? rng_below(rng, 5) : 0;
        if (kind < 2) {
            write_assignment(text, rng, next);
        } else if (kind < 4) {
            unsigned n = write_condition(text, rng, next);
            g_string_append_printf(text, "  br i1 %%v%u, label %%then%u, label %%else%u\nthen%u:\n",
                                   n, n, n, n);
            write_statements(text, rng, next, depth - 1);
            if (rng_percent(rng, 20))
                g_string_append_printf(text, "  br label %%done\nelse%u:\n", n);
            else
                g_string_append_printf(text, "  br label %%join%u\nelse%u:\n", n, n);
            write_statements(text, rng, next, 0);
            g_string_append_printf(text, "  br label %%join%u\njoin%u:\n", n, n);
        } else {
            unsigned n = ++*next;
            g_string_append_printf(
                text, "  br label %%enter%u\nenter%u:\n  br label %%loop%u\nloop%u:\n", n, n, n, n);
            g_string_append_printf(
                text, "  %%i%u = phi i4 [ 0, %%enter%u ], [ %%j%u, %%latch%u ]\n", n, n, n, n);
            write_statements(text, rng, next, depth - 1);
            g_string_append_printf(
                text, "  br label %%latch%u\nlatch%u:\n  %%j%u = add i4 %%i%u, 1\n", n, n, n, n);
            g_string_append_printf(text, "  %%more%u = icmp ult i4 %%j%u, %%b\n", n, n);
            g_string_append_printf(
                text, "  br i1 %%more%u, label %%loop%u, label %%exit%u\nexit%u:\n", n, n, n, n);
        }
    }
}

static LLVMModuleRef narrow_program(LLVMContextRef context, Rng *rng) {
    g_autoptr(GString) text =
        g_string_new("define i4 @f(i4 %a, i4 %b) {\nentry:\n"
                     "  %x = alloca i4\n  %y = alloca i4\n  %z = alloca i4\n"
                     "  store i4 %a, ptr %x\n  store i4 %b, ptr %y\n  store i4 3, ptr %z\n");
    unsigned next = 0;
    write_statements(text, rng, &next, 2);
    g_string_append(
        text,
        "  br label %done\ndone:\n  %p = load i4, ptr %x\n  %q = load i4, ptr %y\n"
        "  %r = load i4, ptr %z\n  %s = xor i4 %p, %q\n  %t = add i4 %s, %r\n  ret i4 %t\n}\n");
    g_autoptr(GError) error = NULL;
    LLVMModuleRef module = module_parse(context, text->str, text->len, "narrow", &error);
    assert_no_error(error);
    assert_true(pipeline_run(&module, "mem2reg", &(Toolchain){0}, NULL));
    return module;
}

// The target may freeze poison, so each input runs with several settings of its choices.
static Bits answer(void *context, const Question *question, const Hint *hint G_GNUC_UNUSED) {
    unsigned first = *(unsigned *)context, input = first % (VALUES * VALUES) + question->lane;
    unsigned value = question->index / PART_COUNT ? input / VALUES % VALUES : input % VALUES;
    if (question->kind != FACT_INPUT)
        return first < VALUES * VALUES ? 0 : hash_combine(first, question_hash(question));
    return question->index % PART_COUNT == PART_POISON ? value == POISON : value % POISON;
}

// The least doubt of any difference, or -1 for none.
static int try_every_input(const LoweredPair *pair) {
    g_auto(Trial) trial = trial_begin(pair);
    int least = -1;
    for (unsigned first = 0; first < 4 * VALUES * VALUES; first += VALUES) {
        g_autoptr(World) world = world_new(pair->source->interface, answer, &first, false);
        Difference difference = trial_run(&trial, world, (LaneMask)bits_ones(VALUES));
        if (difference.kind && (least < 0 || (int)difference.doubt < least))
            least = difference.doubt;
    }
    return least;
}

typedef struct {
    unsigned right, proved, wrong, refuted;
} Tally;

static void compare(LLVMModuleRef before, LLVMModuleRef after, unsigned steps, Tally *tally) {
    g_autoptr(WaveInterface) interface = wave_interface_new();
    LoweredPair pair;
    assert_true(lower_pair(interface, LLVMGetNamedFunction(before, "f"),
                           LLVMGetNamedFunction(after, "f"), &(LowerOptions){.wave_size = 1}, &pair,
                           NULL));
    int doubt = try_every_input(&pair);
    g_auto(CheckResult) result = {0};
    check_programs(
        &pair, NULL,
        &(CheckOptions){
            .steps = steps, .timeout = 3600, .effort = 20000000, .unroll = 2, .terse = true},
        &result);
    if ((doubt == DOUBT_NONE && result.verdict == VERDICT_PROVED) ||
        (doubt < 0 && result.verdict == VERDICT_WRONG))
        fail_msg("%s with steps %u: %s\n%s\n%s", verdict_name(result.verdict), steps, result.reason,
                 module_text(before), module_text(after));
    tally->right += doubt < 0;
    tally->proved += doubt < 0 && result.verdict <= VERDICT_BOUNDED;
    tally->wrong += doubt == DOUBT_NONE;
    tally->refuted += doubt == DOUBT_NONE && result.verdict == VERDICT_WRONG;
    wave_program_free(pair.source);
    wave_program_free(pair.target);
}

TEST(the_prover_agrees_with_brute_force) {
    static const char *const pipelines[] = {"instcombine<no-verify-fixpoint>",
                                            "simplifycfg",
                                            "gvn",
                                            "early-cse,sink",
                                            "structurizecfg",
                                            "loop-mssa(licm)",
                                            "jump-threading",
                                            "reassociate",
                                            "gvn-hoist,speculative-execution",
                                            "loop(loop-rotate)"};
    static const unsigned steps[] = {STEP_SAME_TERMS, STEP_ABSTRACT, STEP_EXACT};
    Tally tallies[G_N_ELEMENTS(steps)] = {0};
    Rng rng = {11};
    for (unsigned round = 0; round < PROGRAMS; round++) {
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = narrow_program(context, &rng);
        g_autoptr(LLVMModule) after = LLVMCloneModule(before);
        assert_true(pipeline_run(&after, RNG_PICK(&rng, pipelines), &(Toolchain){0}, NULL));
        const char *how;
        g_autoptr(LLVMModule) broken = round % 2 ? break_module(after, &rng, &how) : NULL;
        compare(before, broken ? broken : after, steps[0], &tallies[0]);
        compare(before, broken ? broken : after, steps[1 + round / 2 % 2],
                &tallies[1 + round / 2 % 2]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const Tally *tally = &tallies[i];
        print_message("steps %u: proved %u of %u, refuted %u of %u\n", steps[i], tally->proved,
                      tally->right, tally->refuted, tally->wrong);
        assert_true(tally->wrong > PROGRAMS / 20);
        assert_true(tally->proved > tally->right * (i ? 0.9 : 0.5));
        assert_true(!i || tally->refuted > tally->wrong * 0.7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_prover_agrees_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
