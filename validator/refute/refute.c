#include "validator/refute/refute.h"

#include "core/support/clock.h"
#include "core/support/rng.h"
#include "validator/refute/describe.h"
#include "validator/refute/explain.h"
#include "validator/refute/sampler.h"
#include "validator/refute/shrink.h"

// Samples may fill the first places; the rest are kept for Z3's models, which are likelier.
enum { SAMPLED_SUSPECTS = 4, MAX_SUSPECTS = 8 };
enum { LONG_RUN_FACTOR = 50, LONG_RUN_STEPS = 2000000, LONG_ROUNDS = 3 };
static const LaneMask long_run_lanes = 0xffff;

Refuter refuter_begin(const LoweredPair *pair, const CheckOptions *options, CheckResult *result,
                      double deadline) {
    Trial trial = trial_begin(pair);
    trial.trip_limit = options->trip_limit;
    trial.effort = options->effort;
    return (Refuter){.trial = trial, .options = options, .result = result, .deadline = deadline};
}

void refuter_clear(Refuter *refuter) {
    trial_clear(&refuter->trial);
    VEC_EACH (suspect, refuter->suspects)
        witness_clear(suspect);
    VEC_FREE(refuter->suspects);
    evidence_clear(&refuter->evidence);
    coverage_clear(&refuter->coverage[0]);
    coverage_clear(&refuter->coverage[1]);
}

void refuter_report_coverage(const Refuter *refuter) {
    if (refuter->coverage[0].reached)
        coverage_report(&refuter->coverage[0], &refuter->coverage[1], refuter->result);
}

static void note_coverage(Refuter *refuter) {
    const Run *const runs[] = {&refuter->trial.source, &refuter->trial.target};
    LaneMask compared = refuter->trial.compared;
    for (int side = 0; side < 2 && refuter->options->measures_coverage; side++) {
        Coverage *coverage = &refuter->coverage[side];
        if (!coverage->reached)
            *coverage = coverage_begin(runs[side]->program);
        for (uint32_t i = 0; compared && i < coverage->program->stretches.count; i++)
            coverage->reached[i] |= (executor_reached(runs[side]->executor, i) & compared) != 0;
    }
}

static bool withhold(Refuter *refuter, const char *why) {
    if (!refuter->evidence.withheld)
        refuter->evidence.withheld = g_strdup(why);
    return false;
}

static const char *unmodelled_part(const WaveProgram *program, const WaveInst *inst) {
    if (inst->op == OP_DISPUTED)
        return program->reasons.at[inst->imm];
    if (inst->op == OP_CALL)
        return program->interface->callees.at[program->calls.at[inst->imm].callee].name;
    return inst->imm & LICENCE_ADDRESS                          ? "the address of a local"
           : inst->imm & (LICENCE_UNDEF | LICENCE_STORED_UNDEF) ? "a second use of undef"
           : inst->imm & LICENCE_HARDWARE ? "an instruction that is not correctly rounded"
           : inst->imm & LICENCE_FUNCTION ? "an approximate function"
           : inst->imm >= LICENCE_ULPS    ? "the error that !fpmath allows"
                                          : "a fast-math flag";
}

static bool withhold_unmodelled(Refuter *refuter, const Difference *difference) {
    const Run *source = &refuter->trial.source, *target = &refuter->trial.target;
    bool is_disputed = source->outcome->disputed || target->outcome->disputed;
    const Run *run =
        (is_disputed ? source->outcome->disputed : source->outcome->unmodelled) ? source : target;
    const WaveInst *first = difference->why ? NULL
                            : is_disputed   ? run->outcome->disputed
                                            : run->outcome->unmodelled;
    g_autoptr(GString) why = g_string_new("a difference rests on ");
    g_string_append(why, first             ? unmodelled_part(run->program, first)
                         : difference->why ? difference->why
                                           : "the provenance of a pointer");
    g_string_append(why, ", whose meaning is not modelled");
    if (first)
        describe_place(why, run->program, first->origin);
    return withhold(refuter, why->str);
}

// Of witnesses that a caveat rules out, the first is enough to show.
static bool is_news(const Refuter *refuter, const Witness *witness) {
    return !refuter->evidence.difference || witness_counts(refuter->trial.pair, witness->lanes);
}

static bool pronounce(Refuter *refuter, const Witness *witness) {
    if (is_news(refuter, witness))
        explain_witness(&refuter->trial, witness, refuter->options->terse, &refuter->evidence,
                        refuter->result);
    return is_refuted(refuter->trial.pair, &refuter->evidence);
}

static bool judge(Refuter *refuter, Witness *witness) {
    Trial *trial = &refuter->trial;
    Difference difference = trial_run(trial, witness->world, witness->lanes);
    if (!difference.kind)
        return false;
    if (difference.doubt == DOUBT_UNMODELLED)
        return withhold_unmodelled(refuter, &difference);
    witness->lanes = trial->lanes;
    shrink_lanes(trial, witness, &difference);
    difference = trial_run(trial, witness->world, witness->lanes);
    if (!difference.kind || !trial_is_legitimate(trial, witness->world))
        return false;
    if (!trial_survives_launch(trial, witness, &difference))
        return withhold(refuter, "a difference needs a wave without lane 0, or a group without its "
                                 "first work-item, and no kernel is launched so");
    if (difference.doubt) {
        if (refuter->suspects.count < MAX_SUSPECTS && trial_survives_choices(trial, witness)) {
            VEC_PUSH(refuter->suspects, *witness);
            witness->world = NULL;
        }
        return false;
    }
    if (!trial_survives_tolerance(trial, witness))
        return withhold(refuter,
                        "a difference rests on the last bit of an approximate instruction such as "
                        "v_rcp, on SCC after a tie, or on the upper half after a 16-bit v_med3");
    if (!refuter->options->terse && is_news(refuter, witness))
        shrink_facts(trial, witness, &difference, refuter->deadline);
    return pronounce(refuter, witness);
}

static bool record_and_judge(Refuter *refuter, World *world, LaneMask lanes) {
    Trial *trial = &refuter->trial;
    if (!trial_run(trial, world, lanes).kind)
        return false;
    witness_complete(trial->pair->source, world, trial->lanes);
    g_auto(Witness) witness = {world_copy_facts(world), trial->lanes};
    return judge(refuter, &witness);
}

bool refute_in_world(Refuter *refuter, World *world, LaneMask lanes) {
    Trial *trial = &refuter->trial;
    uint64_t usual_limit = trial->step_limit;
    trial->step_limit = MAX(LONG_RUN_FACTOR * usual_steps(trial->pair), LONG_RUN_STEPS);
    bool refuted = record_and_judge(refuter, world, lanes);
    trial->step_limit = usual_limit;
    return refuted;
}

// Of four rounds, two have every lane, one an eighth of them and one half.
static LaneMask sample_exec_mask(const Sampler *sampler) {
    Rng rng = {sampler->salt};
    LaneMask all = sampler->launched, some = rng_next(&rng) & all;
    for (unsigned halving = 0; sampler->round % 4 == 2 && halving < 2; halving++)
        some &= rng_next(&rng);
    return sampler->round % 4 < 2 || !some ? all : some;
}

// The furthest that a run gets is the likeliest to be what makes them all undefined.
static void note_undefined_runs(Refuter *refuter) {
    const RunOutcome *outcome = refuter->trial.source.outcome;
    const WaveInst **furthest = &refuter->evidence.undefined_at;
    EACH_LANE (lane, outcome ? outcome->undefined : 0) {
        const WaveInst *inst = outcome->stopped_at[lane];
        if (inst && (!*furthest || inst->origin > (*furthest)->origin))
            *furthest = inst;
    }
}

static bool refute_in_round(Refuter *refuter, Sampler *sampler, unsigned round, LaneMask among) {
    Trial *trial = &refuter->trial;
    sampler_begin_round(sampler, round);
    if (trial->is_wave && refuter->options->lane_limit)
        among &= refuter->options->lane_limit;
    Difference difference = trial_run(
        trial, sampler->world, among & (trial->is_wave ? sample_exec_mask(sampler) : UINT64_MAX));
    refuter->result->runs += __builtin_popcountll(trial->compared);
    note_coverage(refuter);
    if (!refuter->result->runs)
        note_undefined_runs(refuter);
    if (!difference.kind || (difference.doubt == DOUBT_UNMODELLED && refuter->evidence.withheld) ||
        (difference.doubt &&
         (refuter->skips_doubts || refuter->suspects.count >= SAMPLED_SUSPECTS)))
        return false;
    g_autoptr(World) recording = sampler_recording(sampler, trial->is_wave ? 0 : difference.lane);
    return record_and_judge(refuter, recording, trial->is_wave ? trial->lanes : 1);
}

static Sampler begin_sampling(const Refuter *refuter) {
    Sampler sampler = sampler_for(refuter->trial.pair->source, refuter->trial.pair->target);
    sampler.seed = refuter->options->seed;
    sampler.separate_lanes = !refuter->trial.is_wave;
    return sampler;
}

bool refute_by_sampling(Refuter *refuter, unsigned skipped, unsigned rounds) {
    g_auto(Sampler) sampler = begin_sampling(refuter);
    unsigned first = refuter->options->first_round + skipped;
    for (unsigned done = 0; done < rounds && clock_now() < refuter->deadline; done++)
        if (refute_in_round(refuter, &sampler, first + done, UINT64_MAX))
            return true;
    return false;
}

bool refute_by_long_runs(Refuter *refuter) {
    Trial *trial = &refuter->trial;
    if (!trial->pair->source->nest->cycles.count && !trial->pair->target->nest->cycles.count)
        return false;
    g_auto(Sampler) sampler = begin_sampling(refuter);
    uint64_t usual_limit = trial->step_limit;
    trial->step_limit +=
        MIN(sampler_aim_at_long_trips(&sampler) * trial->pair->source->size, LONG_RUN_STEPS / 2);
    bool refuted = false;
    for (unsigned round = 0; round < LONG_ROUNDS && !refuted && clock_now() < refuter->deadline;
         round++)
        refuted = refute_in_round(refuter, &sampler, 4 * round, long_run_lanes);
    trial->step_limit = usual_limit;
    return refuted;
}

static bool is_excluded(Refuter *refuter, const Witness *witness, ChoiceExcluder *excludes) {
    return trial_run(&refuter->trial, witness->world, witness->lanes).kind &&
           excludes(&refuter->trial, witness, refuter->deadline);
}

bool refute_suspects(Refuter *refuter, ChoiceExcluder *excludes) {
    Trial *trial = &refuter->trial;
    while (refuter->suspects.count) {
        g_auto(Witness) suspect = VEC_POP(refuter->suspects);
        if (!is_excluded(refuter, &suspect, excludes)) {
            withhold(refuter, "a difference may be explained by the source's free choices");
            continue;
        }
        Difference difference = trial_run(trial, suspect.world, suspect.lanes);
        g_auto(Witness) small = {world_copy_facts(suspect.world), suspect.lanes};
        if (!refuter->options->terse)
            shrink_facts(trial, &small, &difference, refuter->deadline);
        if (pronounce(refuter, is_excluded(refuter, &small, excludes) ? &small : &suspect))
            return true;
    }
    return false;
}
