#include "validator/decide.h"

#include "validator/refute/describe.h"

void evidence_clear(Evidence *evidence) {
    g_free(evidence->scope);
    g_free(evidence->difference);
    g_free(evidence->withheld);
    *evidence = (Evidence){0};
}

void evidence_set_proof(Evidence *evidence, Proof proof, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *scope = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(evidence->scope);
    evidence->scope = scope;
    evidence->proof = proof;
}

typedef struct {
    const WaveProgram *program;
    const WaveCaveat *caveat; // NULL if there is none
} Obstacle;

static Obstacle find_caveat(const LoweredPair *pair, RulesOut wanted) {
    const WaveProgram *programs[] = {pair->source, pair->target};
    for (size_t side = 0; side < G_N_ELEMENTS(programs); side++)
        VEC_EACH (caveat, programs[side]->caveats)
            if (caveat->rules_out & wanted)
                return (Obstacle){programs[side], caveat};
    return (Obstacle){0};
}

static Obstacle against_witness(const LoweredPair *pair, LaneMask lanes) {
    return find_caveat(pair, NO_WITNESS | NO_LONE_WAVE_WITNESS |
                                 (lanes & (lanes - 1) ? NO_WAVE_WITNESS : 0));
}

bool witness_counts(const LoweredPair *pair, LaneMask lanes) {
    return !against_witness(pair, lanes).caveat;
}

bool proof_counts(const LoweredPair *pair) {
    return !find_caveat(pair, NO_PROOF).caveat;
}

static void describe_obstacle(GString *reason, Obstacle obstacle) {
    g_string_append(reason, obstacle.caveat->what);
    describe_place(reason, obstacle.program, obstacle.caveat->origin);
}

char *obstacle_to_launch(const LoweredPair *pair, bool has_several_lanes) {
    Obstacle obstacle = find_caveat(pair, NO_WITNESS | (has_several_lanes ? NO_WAVE_WITNESS : 0));
    if (!obstacle.caveat)
        return NULL;
    GString *text = g_string_new(NULL);
    describe_obstacle(text, obstacle);
    return g_string_free(text, FALSE);
}

static Verdict judge_difference(const LoweredPair *pair, const Evidence *evidence,
                                GString *reason) {
    Obstacle obstacle = against_witness(pair, evidence->witness_lanes);
    g_string_append(reason, evidence->difference);
    if (evidence->is_of_launch || !obstacle.caveat)
        return VERDICT_WRONG;
    describe_obstacle(g_string_append(reason, ", but "), obstacle);
    return VERDICT_UNKNOWN;
}

// Any target refines a source that is never defined. Machine code for one is more likely to have
// been misread than to be right.
static Verdict judge_vacuous_proof(const LoweredPair *pair, const Evidence *evidence,
                                   Verdict verdict, GString *reason) {
    const WaveInst *inst = evidence->undefined_at;
    g_string_append(reason, "nothing was compared, since the source has no defined run");
    if (inst) {
        g_string_append_printf(reason, ": %s", pair->source->reasons.at[inst->imm]);
        describe_place(reason, pair->source, inst->origin);
    }
    return pair->target->is_machine_code || verdict == VERDICT_BOUNDED ? VERDICT_UNKNOWN : verdict;
}

static Verdict judge(const LoweredPair *pair, const Evidence *evidence, GString *reason) {
    if (evidence->withholds_launch && !is_refuted(pair, evidence)) {
        g_string_append(reason, evidence->withheld);
        return VERDICT_UNKNOWN;
    }
    if (evidence->difference)
        return judge_difference(pair, evidence, reason);
    Obstacle obstacle = find_caveat(pair, NO_PROOF);
    if (obstacle.caveat && evidence->scope) {
        describe_obstacle(reason, obstacle);
        return VERDICT_UNKNOWN;
    }
    if (evidence->proof == PROOF_NONE) {
        g_string_append(reason, evidence->withheld ? evidence->withheld
                                : evidence->scope  ? evidence->scope
                                                   : "no proof was tried");
        return VERDICT_UNKNOWN;
    }
    Verdict verdict = evidence->proof == PROOF_COMPLETE ? VERDICT_PROVED : VERDICT_BOUNDED;
    if (evidence->is_vacuous)
        return judge_vacuous_proof(pair, evidence, verdict, reason);
    g_string_append(reason, evidence->scope);
    return verdict;
}

void decide(const LoweredPair *pair, const Evidence *evidence, CheckResult *result) {
    g_autoptr(GString) reason = g_string_new(NULL);
    Verdict verdict = judge(pair, evidence, reason);
    check_result_set(result, verdict, "%s", reason->str);
    result->difference = verdict == VERDICT_WRONG ? evidence->difference_kind : DIFFERENCE_NONE;
}
