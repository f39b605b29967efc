#include "core/passes/registry.h"
#include "core/support/file.h"
#include "core/support/rng.h"
#include "tests/support/test.h"
#include "validator/hazard/hazard.h"

#include <string.h>

static void assert_rejected(const char *body, const char *message) {
    g_autofree char *text = g_strconcat("---\nname: f\nbody: |\n", body, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(mir_parse(text, strlen(text), "in.mir", &error));
    assert_string_equal(error->message, message);
}

TEST(errors_name_the_line_and_the_cause) {
    assert_rejected("  S_NOP 0\n",
                    "in.mir:4:3: error: expected a block label like 'bb.0:': S_NOP 0");
    assert_rejected("  bb.0:\n  bb.0:\n", "in.mir:5:3: error: a block is defined twice: bb.0:");
    assert_rejected("  bb.0:\n    S_BRANCH %bb.7\n", "in.mir:5:14: error: no such block: %bb.7");
    assert_rejected("  bb.0:\n    %0 COPY $sgpr0\n",
                    "in.mir:5:5: error: expected '=' after the defined registers: %0 COPY $sgpr0");
    assert_rejected("  bb.0:\n    S_NOP (0\n", "in.mir:5:5: error: malformed operands: S_NOP (0");
    assert_rejected("  bb.0:\n  bb.1:\n    %1 = PHI %0, %bb.0\n",
                    "in.mir:6:14: error: nothing defines the register: %0");
    assert_rejected("  bb.0:\n    %1 = PHI %1\n", "in.mir:5:5: error: expected a block after: %1");
}

TEST(operands_end_at_commas_outside_strings_comments_and_brackets) {
    static const char text[] =
        "name: 'a.b'\nregisters:\n  - { id: 1, class: sreg_32 }\nbody: |\n  bb.0 (align 4):\n"
        "    INLINEASM &\"a, b; c\", 1 /* x, y */, def %1, target-flags(a, b) @g\n"
        "    %2:vgpr_32, dead %3:sreg_64 = nuw V_OP killed %1.sub0 :: (load (s32), align 4) ; c\n";
    g_autoptr(GError) error = NULL;
    assert_true(mir_detect(text, strlen(text)));
    g_autoptr(MirModule) module = mir_parse(text, strlen(text), "in.mir", &error);
    assert_no_error(error);
    assert_string_equal(module->functions.at[0]->name, "a.b");
    MirInstruction **instructions = module->functions.at[0]->blocks.at[0].instructions.at;
    assert_int_equal(instructions[0]->operands.count, 4);
    assert_string_equal(instructions[1]->opcode, "V_OP");
    assert_int_equal(instructions[1]->operands.count, 3);
    assert_string_equal(instructions[1]->operands.at[2].reg->class_name, "sreg_32");
    assert_ptr_equal(instructions[1]->operands.at[2].reg->definition, instructions[0]);
}

static void mutate(GString *text, Rng *rng) {
    static const char *const pieces[] = {"%bb.1", "%5",   "undef ", "killed ", ", ",
                                         " = ",   "PHI ", "COPY ",  "\n",      "\n---\n",
                                         "(",     "\"",   "/*",     "debug-",  ":"};
    uint32_t at = rng_below(rng, text->len), length = rng_below(rng, 24);
    length = MIN(length, text->len - at);
    g_autofree char *span = g_strndup(text->str + at, length);
    unsigned choice = rng_below(rng, 5);
    if (choice == 0)
        g_string_erase(text, at, length);
    else if (choice == 1)
        g_string_insert(text, rng_below(rng, text->len), span);
    else if (choice == 2)
        g_string_insert(text, at, RNG_PICK(rng, pieces));
    else if (choice == 3)
        text->str[at] = (char)rng_next(rng);
    else
        for (char *digit = text->str + at; *digit && length; digit++)
            if (g_ascii_isdigit(*digit) && length-- % 8 == 0)
                *digit = (char)('0' + rng_below(rng, 10));
}

static void check_and_fix(MirModule *module) {
    VEC_EACH (function, module->functions) {
        g_auto(CheckResult) result = {0};
        hazard_check_mir(*function, &result);
        assert_int_equal(result.verdict == VERDICT_HAZARD, json_array_size(result.hazards) > 0);
    }
    builtin_pipeline_run_on_mir("wc-fix-sgpr-liveness", module, NULL);
    g_autofree char *fixed = mir_text_for_llc(module);
    g_autoptr(GError) error = NULL;
    mir_free(mir_parse(fixed, strlen(fixed), "fixed.mir", &error));
    assert_no_error(error);
}

TEST(mutated_text_is_rejected_with_a_place_or_comes_back_unchanged) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GString) original =
        file_read(WAVECHECK_SOURCE_DIR "/tests/lit/passes/fix-sgpr-liveness.mir", &problem);
    assert_no_error(problem);
    Rng rng = {1};
    unsigned accepted = 0, rounds = 3000;
    for (unsigned round = 0; round < rounds; round++) {
        g_autoptr(GString) text = g_string_new(original->str);
        for (unsigned count = 1 + rng_below(&rng, 3); count > 0; count--)
            mutate(text, &rng);
        g_autoptr(GError) error = NULL;
        g_autoptr(MirModule) module = mir_parse(text->str, text->len, "in.mir", &error);
        if (!module) {
            assert_true(
                g_regex_match_simple("^in.mir:\\d+:\\d+: error: ", error->message, G_REGEX_RAW, 0));
            continue;
        }
        accepted++;
        g_autofree char *written = mir_text_for_llc(module);
        assert_string_equal(written, text->str);
        check_and_fix(module);
    }
    assert_in_range(accepted, rounds / 10, rounds - rounds / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(operands_end_at_commas_outside_strings_comments_and_brackets),
        cmocka_unit_test(mutated_text_is_rejected_with_a_place_or_comes_back_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
