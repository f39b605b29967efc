// AMDGPUUsage, "Kernel Descriptor" and "Code Object Metadata".
#include "core/gcn/abi/dispatch.h"

#include "core/gcn/isa/target.h"

enum { MOST_USER_SGPRS = 16, LDS_BYTES = 64 << 10, CDNA4_LDS_BYTES = 160 << 10 };

static bool counts_user_sgprs(const Settings *settings) {
    int64_t enabled = said_or(settings->preload_length, 0);
    for (UserSgpr kind = 0; kind < USER_SGPR_KINDS; kind++)
        enabled += settings->user_sgprs[kind] > 0 ? user_sgpr_dwords(kind) : 0;
    int64_t count = said_or(settings->user_sgpr_count, enabled);
    return count >= enabled && count <= MOST_USER_SGPRS;
}

// The runtime allocates LDS for such an argument, and passes its address in place of the user's
// value.
static bool marks_lds_arguments(const Signature *signature, const Descriptor *descriptor) {
    const PartVec *parts = &signature->arguments;
    VEC_EACH (part, *parts) {
        if (part->argument >= descriptor->arguments.count || !part->is_used)
            continue;
        if ((descriptor->arguments.at[part->argument].kind == ARGUMENT_LDS) != part->is_lds_pointer)
            return false;
    }
    return true;
}

const char *dispatch_doubt(const GcnFunction *kernel) {
    const MachineFunction *code = kernel->code;
    const Settings *settings = gcn_settings(kernel);
    const Signature *signature = &kernel->signature;
    const unsigned *limit = signature->group_limit;
    if (code->descriptor.kind != DESCRIPTOR_HSA || !kernel->has_source)
        return NULL;
    if (!counts_user_sgprs(settings))
        return "the descriptor counts fewer user SGPRs than it enables, or more than there are";
    if (settings->lds_bytes > (code->features & HAS_CDNA4 ? CDNA4_LDS_BYTES : LDS_BYTES))
        return "the kernel declares more LDS than a group can have";
    if (said_or(settings->group_size, INT32_MAX) <
        (signature->has_fixed_group ? (int64_t)limit[0] * limit[1] * limit[2] : limit[0]))
        return "the metadata refuses a group size that the IR allows";
    if (said_or(settings->granted_kernarg_bytes, INT64_MAX) <
        said_or(settings->kernarg_bytes, (int64_t)signature->argument_bytes))
        return "the descriptor leaves too little room for the arguments";
    if (settings->has_dynamic_stack > 0 && !settings->grants_dynamic_stack)
        return "the descriptor or the metadata does not ask for the dynamic stack";
    if (!marks_lds_arguments(signature, &code->descriptor))
        return "the metadata and the IR differ on which arguments point at LDS";
    return code->descriptor.flaw;
}
