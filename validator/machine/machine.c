// Checks machine code against its IR, under each launch that the text leaves possible.
#include "validator/machine/machine.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/machine/subject.h"

static WaveProgram *lower_source(WaveInterface *interface, LLVMValueRef source, unsigned wave_size,
                                 GError **error) {
    LowerOptions options = {.wave_size = wave_size, .for_machine_code = true};
    return lower_function(interface, source, &options, error);
}

// What the IR side keeps opaque, the machine side spells out, so the two cannot be compared.
static bool is_comparable(const WaveProgram *source, GError **error) {
    VEC_EACH (block, source->blocks)
        VEC_EACH (inst, block->insts)
            if (inst->op == OP_CALL)
                return fail_with(
                    error, ERROR_UNSUPPORTED, "a call to %s, against machine code",
                    source->interface->callees.at[source->calls.at[inst->imm].callee].name);
    VEC_EACH (object, source->interface->objects)
        if (object->kind == OBJECT_GLOBAL && object->space == SPACE_LDS)
            return fail_with(error, ERROR_UNSUPPORTED,
                             "the LDS variable %s, whose address the machine code does not name",
                             object->name);
    return true;
}

bool subject_lower(Subject *subject, const GcnFunction *function, LLVMValueRef source,
                   GcnLaunch launch, GError **error) {
    *subject = (Subject){function, launch, .interface = wave_interface_new()};
    LoweredPair *pair = &subject->pair;
    pair->source = lower_source(subject->interface, source, launch.wave_size, error);
    if (!pair->source || !is_comparable(pair->source, error))
        return false;
    GcnCaveats caveats;
    pair->target =
        gcn_lower(subject->interface, function, &(GcnOptions){.launch = launch}, &caveats, error);
    pair->blocks_proof = caveats.blocks_proof;
    pair->blocks_refutation = caveats.blocks_refutation;
    return pair->target;
}

void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->pair.source, wave_program_free);
    g_clear_pointer(&subject->pair.target, wave_program_free);
    g_clear_pointer(&subject->interface, wave_interface_free);
}

bool subject_replay(const Subject *subject, const json_t *witness, Replay *replay) {
    *replay = (Replay){.trial = trial_begin(&subject->pair)};
    replay->trial.step_limit = REPLAY_STEPS;
    if (witness_from_json(subject->pair.source, witness, false, &replay->witness, NULL))
        replay->difference =
            trial_run(&replay->trial, replay->witness.world, replay->witness.lanes);
    return replay->difference.kind;
}

void replay_clear(Replay *replay) {
    trial_clear(&replay->trial);
    witness_clear(&replay->witness);
}

// A shader that returns a value in an SGPR promises that it is the same in all lanes.
static bool breaks_uniform_result(const Subject *subject, const Replay *replay) {
    const Difference *difference = &replay->difference;
    if (difference->site != SITE_RESULT ||
        !subject->function->signature.results.at[difference->index].in_sgpr)
        return false;
    const WaveScalar *scalar = &subject->pair.source->results.at[difference->index];
    EACH_LANE (lane, replay->trial.lanes) {
        Concrete value = executor_scalar(replay->trial.source.executor, scalar, lane);
        if (value.poison || value.tainted || value.value != difference->source.value)
            return true;
    }
    return false;
}

// Each lane has its own view of memory, but a caller sees what any of them stored.
static bool is_stored_by_another_lane(const Replay *replay) {
    if (replay->difference.site != SITE_MEMORY)
        return false;
    Place place = replay->difference.place;
    LaneMask writers = 0;
    VEC_EACH (cell, executor_memory(replay->trial.target.executor)->cells) {
        uint64_t byte = place.address - cell->address;
        if (cell->object != place.object || byte >= CELL_BYTES || !(cell->written >> byte & 1))
            continue;
        if ((uint8_t)(cell->data >> 8 * byte) != replay->difference.source.value)
            return false;
        writers |= lane_bit(cell->lane);
    }
    return writers;
}

// Why a difference is none that a caller could see or complain of, or NULL.
static const char *find_excuse(const Subject *subject, const CheckResult *wrong) {
    g_auto(Replay) replay = {0};
    if (!subject_replay(subject, wrong->witness, &replay))
        return NULL;
    if (breaks_uniform_result(subject, &replay))
        return "a result that differs between lanes is returned in an SGPR";
    return is_stored_by_another_lane(&replay) ? "a lane leaves out a store that another lane makes"
                                              : NULL;
}

static void check_subject(const Subject *subject, const CheckOptions *options,
                          CheckResult *result) {
    check_programs(&subject->pair, options, result);
    const char *excuse = result->verdict == VERDICT_WRONG ? find_excuse(subject, result) : NULL;
    if (!excuse)
        return;
    unsigned runs = result->runs;
    check_result_clear(result);
    check_result_set(result, VERDICT_UNKNOWN, "%s", excuse);
    result->runs = runs;
}

// The code is wrong only if it is under every launch.
static void try_other_launches(const GcnFunction *function, LLVMValueRef source,
                               const GcnLaunchVec *launches, const CheckOptions *options,
                               double deadline, CheckResult *result) {
    for (uint32_t i = 1; i < launches->count && result->verdict == VERDICT_WRONG; i++) {
        g_auto(Subject) subject = {0};
        g_auto(CheckResult) other = {0};
        CheckOptions brief = *options;
        brief.terse = true;
        brief.timeout = MAX(deadline - clock_now(), options->timeout / 10);
        if (!subject_lower(&subject, function, source, launches->at[i], NULL))
            continue;
        check_subject(&subject, &brief, &other);
        if (other.verdict == VERDICT_WRONG)
            continue;
        CheckResult first = *result;
        *result = other;
        other = first;
    }
}

static bool check_function(const GcnFunction *function, LLVMValueRef source,
                           const CheckOptions *options, CheckResult *result, GError **error) {
    double deadline = clock_now() + options->timeout;
    GcnLaunchVec launches = gcn_launches(function, options->wave_size);
    g_auto(Subject) subject = {0};
    bool lowered = subject_lower(&subject, function, source, launches.at[0], error);
    if (lowered) {
        check_subject(&subject, options, result);
        try_other_launches(function, source, &launches, options, deadline, result);
        if (result->verdict == VERDICT_WRONG)
            subject_explain(&subject, options->terse, result);
    }
    VEC_FREE(launches);
    return lowered;
}

static bool is_for_amdgcn(LLVMValueRef source, GError **error) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(source));
    return !*triple || g_str_has_prefix(triple, "amdgcn") ||
           fail_with(error, ERROR_BAD_INPUT, "the IR is for %s, but the assembly is for amdgcn",
                     triple);
}

bool check_machine(LLVMValueRef source, const Assembly *assembly, const CheckOptions *options,
                   CheckResult *result, GError **error) {
    if (!is_for_amdgcn(source, error))
        return false;
    double start = clock_now();
    size_t length;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GcnFunction) function =
        gcn_function_read(assembly, LLVMGetValueName2(source, &length), source, &failure);
    if (!function || !check_function(function, source, options, result, &failure)) {
        if (failure->code != ERROR_UNSUPPORTED) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", failure->message);
    } else if (result->verdict != VERDICT_WRONG) {
        g_autofree char *reason = g_steal_pointer(&result->reason);
        check_result_set(result, result->verdict, "%s; waits were not checked", reason);
    }
    result->seconds = clock_now() - start;
    return true;
}

WaveProgram *machine_program(WaveInterface *interface, const Assembly *assembly,
                             const char *function, LLVMValueRef source, unsigned wave_size,
                             GError **error) {
    g_autoptr(GcnFunction) code = gcn_function_read(assembly, function, source, error);
    if (!code)
        return NULL;
    GcnLaunchVec launches = gcn_launches(code, wave_size);
    GcnTrace trace = {0};
    GcnOptions options = {launches.at[0], .trace = &trace};
    VEC_FREE(launches);
    // Lowering the IR gives the interface its inputs and globals.
    g_autoptr(WaveProgram) original =
        source ? lower_source(interface, source, options.launch.wave_size, error) : NULL;
    if (source && !original)
        return NULL;
    WaveProgram *program = gcn_lower(interface, code, &options, NULL, error);
    gcn_trace_clear(&trace);
    return program;
}
