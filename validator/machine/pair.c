// Lowers an IR function and its machine code together, and replays witnesses on them.
#include "validator/machine/pair.h"

#include "core/support/error.h"
#include "validator/machine/machine.h"

static WaveProgram *lower_source(WaveInterface *interface, const WholeSource *source,
                                 const GcnIntrinsics *intrinsics, bool for_launch, GError **error) {
    LowerOptions options = {.wave_size = intrinsics->wave_size,
                            .for_machine_code = true,
                            .for_launch = for_launch,
                            .may_fuse = source->may_fuse,
                            .checks_spaces = intrinsics->function->signature.needs_flat,
                            .model = &intrinsics->model};
    WaveProgram *program = lower_function(interface, source->function, &options, error);
    if (program)
        whole_source_add_caveats(source, program);
    return program;
}

// What the IR side keeps opaque, the machine side spells out, so the two cannot be compared.
// The exception is a stand-in, which is the only conditional call.
static bool is_comparable(const WaveProgram *source, GError **error) {
    g_autoptr(GString) names = NULL;
    IndexVec callees = {0};
    VEC_EACH (block, source->blocks)
        VEC_EACH (inst, block->insts)
            if (inst->op == OP_CALL && !source->calls.at[inst->imm].promise &&
                !source->calls.at[inst->imm].is_conditional)
                index_add_once(&callees, source->calls.at[inst->imm].callee);
    VEC_EACH (callee, callees) {
        names = names ? g_string_append(names, ", ")
                      : g_string_new(callees.count > 1 ? "calls to " : "a call to ");
        g_string_append(names, source->interface->callees.at[*callee].name);
    }
    VEC_FREE(callees);
    return !names || fail_with(error, ERROR_UNSUPPORTED, "%s, against machine code", names->str);
}

// Replaces the stub's program, which has given the interface its inputs.
static bool lower_reference(MachinePair *checked, const GcnFunction *reference, GError **error) {
    GcnLaunchVec launches = gcn_launches(reference);
    GcnOptions options = {launches.at[0], checked->nans, .is_reference = true};
    VEC_FREE(launches);
    if (options.launch.wave_size != checked->launch.wave_size)
        return fail_with(error, ERROR_UNSUPPORTED, "machine code with two wave sizes");
    g_clear_pointer(&checked->pair.source, wave_program_free);
    checked->pair.source = gcn_lower(checked->interface, reference, &options, error);
    g_prefix_error(error, "in the first file, ");
    return checked->pair.source;
}

// llc's own code may read the ids and the dispatch packet, to give each lane an array in LDS.
static void offer_launch_data(WaveInterface *interface, const GcnFunction *function) {
    static const char *const ids[] = {"workitem.id.x", "workitem.id.y", "workitem.id.z"};
    static const char packet[] = "dispatch.ptr";
    enum { PACKET_BYTES = 64 };
    if (function->code->descriptor.kind != DESCRIPTOR_HSA)
        return;
    for (size_t axis = 0; axis < G_N_ELEMENTS(ids); axis++)
        wave_add_input(interface, (WaveInput){ids[axis], NULL, axis ? INPUT_ID : INPUT_WORKITEM_X,
                                              .type = {TYPE_INTEGER, 32, 0}});
    const WaveObject *object =
        wave_add_object(interface, (WaveObject){packet, NULL, OBJECT_GLOBAL, .constant = true,
                                                .size = PACKET_BYTES, .alignment = PACKET_BYTES});
    if (object)
        wave_add_input(
            interface,
            (WaveInput){packet, NULL, INPUT_ID, {TYPE_POINTER, 64, 0}, true, .object = object->id});
}

static bool lower_both(MachinePair *checked, const WholeSource *source, bool for_launch,
                       GError **error) {
    const GcnFunction *function = checked->function;
    LoweredPair *pair = &checked->pair;
    pair->source =
        lower_source(checked->interface, source, &checked->intrinsics, for_launch, error);
    if (!pair->source || (source->reference && !lower_reference(checked, source->reference, error)))
        return false;
    if (for_launch)
        offer_launch_data(checked->interface, function);
    // Both sides are asked, so that the verdict lists all that is in the way.
    g_autoptr(GError) calls = NULL, instructions = NULL;
    is_comparable(pair->source, &calls);
    pair->target = gcn_lower(
        checked->interface, function,
        &(GcnOptions){checked->launch, checked->nans, .intrinsic_rows = checked->intrinsics.rows},
        &instructions);
    if (calls || instructions)
        return fail_with(error, ERROR_UNSUPPORTED, "%s%s%s", calls ? calls->message : "",
                         calls && instructions ? "; " : "",
                         instructions ? instructions->message : "");
    return true;
}

bool machine_pair_lower(MachinePair *checked, const GcnFunction *function,
                        const WholeSource *source, GcnLaunch launch, NanModel nans,
                        GError **error) {
    *checked = (MachinePair){function, launch, nans, wave_interface_new(),
                             .intrinsics = gcn_intrinsics(function, launch.wave_size)};
    return lower_both(checked, source, false, error);
}

bool machine_pair_lower_for_launch(const GcnFunction *function, const WholeSource *source,
                                   GcnLaunch launch, WaveInterface *interface, LoweredPair *pair,
                                   GError **error) {
    g_auto(MachinePair) checked = {function, launch, NANS_OF_HARDWARE, interface,
                                   .intrinsics = gcn_intrinsics(function, launch.wave_size)};
    bool is_lowered = lower_both(&checked, source, true, error);
    if (is_lowered)
        *pair = (LoweredPair){.source = g_steal_pointer(&checked.pair.source),
                              .target = g_steal_pointer(&checked.pair.target)};
    checked.interface = NULL;
    return is_lowered;
}

void machine_pair_clear(MachinePair *checked) {
    g_clear_pointer(&checked->pair.source, wave_program_free);
    g_clear_pointer(&checked->pair.target, wave_program_free);
    g_clear_pointer(&checked->interface, wave_interface_free);
    gcn_intrinsics_clear(&checked->intrinsics);
}

bool machine_pair_replay(const MachinePair *checked, const json_t *witness, Replay *replay) {
    *replay = (Replay){.trial = trial_begin(&checked->pair)};
    replay->trial.step_limit = REPLAY_STEPS;
    if (witness_from_json(checked->pair.source, witness, false, &replay->witness, NULL))
        replay->difference =
            trial_run(&replay->trial, replay->witness.world, replay->witness.lanes);
    return replay->difference.kind;
}

void replay_clear(Replay *replay) {
    trial_clear(&replay->trial);
    witness_clear(&replay->witness);
}

WaveProgram *machine_program(WaveInterface *interface, const Assembly *assembly,
                             const char *function, LLVMValueRef source, unsigned wave_size,
                             bool for_launch, GError **error) {
    g_auto(WholeSource) whole = whole_source(source);
    g_autoptr(GcnFunction) code = gcn_function_read(
        assembly, (FunctionRequest){function, .wave_size = wave_size}, whole.function, error);
    if (!code)
        return NULL;
    GcnLaunchVec launches = gcn_launches(code);
    GcnTrace trace = {0};
    GcnOptions options = {launches.at[0], NANS_OF_HARDWARE, .trace = for_launch ? NULL : &trace};
    VEC_FREE(launches);
    // Lowering the IR gives the interface its inputs and globals.
    GcnIntrinsics intrinsics = gcn_intrinsics(code, options.launch.wave_size);
    g_autoptr(WaveProgram) original =
        source ? lower_source(interface, &whole, &intrinsics, for_launch, error) : NULL;
    gcn_intrinsics_clear(&intrinsics);
    if (source && !original)
        return NULL;
    if (for_launch)
        offer_launch_data(interface, code);
    WaveProgram *program = gcn_lower(interface, code, &options, error);
    gcn_trace_clear(&trace);
    return program;
}
