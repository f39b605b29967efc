#include "validator/launch/ir_launcher.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/lower/intrinsics.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/lower/ir/library.h"

// IR that names none must be right on any.
static const char *processor_of(const IrLauncher *own) {
    const char *named[] = {string_attribute(own->launcher.source, "target-cpu"), own->lowering.cpu,
                           string_attribute(own->launcher.target, "target-cpu")};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i] && *named[i])
            return named[i];
    return own->lowering.wave_size == 32 ? "gfx1100" : "gfx942";
}

static bool lower_sides(const IrLauncher *own, WaveInterface *interface, LoweredPair *pair) {
    LLVMValueRef source = own->sides[0].function, target = own->sides[1].function;
    LowerOptions options = own->lowering;
    MachineFunction code = {.features = gcn_target_features(processor_of(own))};
    GcnIntrinsics intrinsics =
        gcn_unfolded_intrinsics(&(GcnFunction){.code = &code}, options.wave_size);
    options.for_launch = true;
    options.undef_inputs = false;
    options.model = code.features && lower_wave_size(source, NULL) != 1 ? &intrinsics.model : NULL;
    bool is_lowered = lower_pair(interface, source, target, &options, pair, NULL);
    gcn_intrinsics_clear(&intrinsics);
    return is_lowered;
}

// LLVM may replace a library function by what it knows of it, whatever the body does.
static bool is_users_own(void *context G_GNUC_UNUSED, LLVMValueRef call) {
    return !is_library_function(callee_name(call), true) &&
           !is_library_function(callee_name(call), false);
}

static bool lower(const Launcher *launcher, WaveInterface *interface, LoweredPair *pair) {
    IrLauncher *own = (IrLauncher *)launcher;
    if (!own->sides[0].function) {
        own->sides[0] = whole_source_where(launcher->source, is_users_own, NULL);
        own->sides[1] = whole_source_where(launcher->target, is_users_own, NULL);
    }
    if (!lower_sides(own, interface, pair))
        return false;
    whole_source_add_caveats(&own->sides[0], pair->source);
    if (own->sides[1].cuts_recursion)
        VEC_PUSH(pair->target->caveats,
                 (WaveCaveat){CAVEAT_MODULE, NO_WITNESS, "deep recursion is not followed", 0});
    return true;
}

IrLauncher ir_launcher(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                       LowerOptions lowering) {
    return (IrLauncher){{lower, source, target, options}, .lowering = lowering};
}

void ir_launcher_clear(IrLauncher *launcher) {
    for (size_t side = 0; side < G_N_ELEMENTS(launcher->sides); side++)
        whole_source_clear(&launcher->sides[side]);
}
