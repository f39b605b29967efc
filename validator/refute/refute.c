#include "validator/refute/refute.h"

#include "core/support/clock.h"
#include "core/support/rng.h"
#include "validator/refute/explain.h"
#include "validator/refute/sampler.h"
#include "validator/refute/shrink.h"

enum { MAX_SUSPECTS = 4, LONG_RUN_FACTOR = 50 };

Refuter refuter_begin(const LoweredPair *pair, const CheckOptions *options, CheckResult *result,
                      double deadline) {
    return (Refuter){
        .trial = trial_begin(pair), .options = options, .result = result, .deadline = deadline};
}

void refuter_clear(Refuter *refuter) {
    trial_clear(&refuter->trial);
    VEC_EACH (suspect, refuter->suspects)
        witness_clear(suspect);
    VEC_FREE(refuter->suspects);
    evidence_clear(&refuter->evidence);
}

static bool withhold(Refuter *refuter, const char *why, const char *detail) {
    if (!refuter->evidence.withheld)
        refuter->evidence.withheld = g_strconcat(why, detail, NULL);
    return false;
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
        return withhold(refuter, "a difference rests on an approximation, an address or a callee ",
                        "whose meaning is not modelled");
    witness->lanes = trial->lanes;
    shrink_lanes(trial, witness, &difference);
    difference = trial_run(trial, witness->world, witness->lanes);
    if (!difference.kind || !trial_is_legitimate(trial, witness->world))
        return false;
    if (!trial_survives_launch(trial, witness))
        return withhold(refuter, "a difference needs a wave without lane 0, ",
                        "and no kernel is launched so");
    if (difference.doubt) {
        if (refuter->suspects.count < MAX_SUSPECTS && trial_survives_choices(trial, witness)) {
            VEC_PUSH(refuter->suspects, *witness);
            witness->world = NULL;
        }
        return false;
    }
    if (!trial_survives_tolerance(trial, witness))
        return withhold(refuter,
                        "a difference rests on the last bit of an approximate instruction, ",
                        "such as v_rcp");
    if (!refuter->options->terse && is_news(refuter, witness))
        shrink_facts(trial, witness, &difference, refuter->deadline);
    return pronounce(refuter, witness);
}

bool refute_in_world(Refuter *refuter, World *world, LaneMask lanes) {
    Trial *trial = &refuter->trial;
    uint64_t usual_limit = trial->step_limit;
    trial->step_limit *= LONG_RUN_FACTOR;
    bool refuted = false;
    if (trial_run(trial, world, lanes).kind) {
        witness_complete(trial->pair->source, world, trial->lanes);
        g_auto(Witness) witness = {world_copy_facts(world), trial->lanes};
        refuted = judge(refuter, &witness);
    }
    trial->step_limit = usual_limit;
    return refuted;
}

// Of four rounds, two have every lane, one an eighth of them and one half.
static LaneMask sample_exec_mask(const Sampler *sampler) {
    Rng rng = {sampler->salt};
    LaneMask all = (LaneMask)bits_ones(sampler->wave_size), some = rng_next(&rng) & all;
    for (unsigned halving = 0; sampler->round % 4 == 2 && halving < 2; halving++)
        some &= rng_next(&rng);
    return sampler->round % 4 < 2 || !some ? all : some;
}

bool refute_by_sampling(Refuter *refuter, unsigned skipped, unsigned rounds) {
    Trial *trial = &refuter->trial;
    g_auto(Sampler) sampler = sampler_for(trial->pair->source, trial->pair->target);
    sampler.seed = refuter->options->seed;
    sampler.separate_lanes = !trial->is_wave;
    for (unsigned done = 0; done < rounds && clock_now() < refuter->deadline; done++) {
        sampler_begin_round(&sampler, refuter->options->first_round + skipped + done);
        Difference difference = trial_run(trial, sampler.world,
                                          trial->is_wave ? sample_exec_mask(&sampler) : UINT64_MAX);
        refuter->result->runs += __builtin_popcountll(trial->compared);
        if (!difference.kind ||
            (difference.doubt == DOUBT_UNMODELLED && refuter->evidence.withheld) ||
            (difference.doubt && refuter->suspects.count == MAX_SUSPECTS))
            continue;
        g_autoptr(World) recording =
            sampler_recording(&sampler, trial->is_wave ? 0 : difference.lane);
        if (refute_in_world(refuter, recording, trial->is_wave ? trial->lanes : 1))
            return true;
    }
    return false;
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
            withhold(refuter, "a difference may be explained by the source's free choices", "");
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
