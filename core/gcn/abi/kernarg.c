#include "core/gcn/abi/kernarg.h"

#include <string.h>

// AMDGPUUsage, "Code Object V5 Metadata": where llvm.amdgcn.implicitarg.ptr promises each.
// clang-format off
static const struct {
    const char *name;
    uint32_t offset;
} hidden_arguments[] = {
    {"block_count_x", 0}, {"block_count_y", 4}, {"block_count_z", 8},
    {"group_size_x", 12}, {"group_size_y", 14}, {"group_size_z", 16},
    {"remainder_x", 18}, {"remainder_y", 20}, {"remainder_z", 22},
    {"global_offset_x", 40}, {"global_offset_y", 48}, {"global_offset_z", 56}, {"grid_dims", 64},
    {"printf_buffer", 72}, {"hostcall_buffer", 80}, {"multigrid_sync_arg", 88}, {"heap_v1", 96},
    {"default_queue", 104}, {"completion_action", 112}, {"dynamic_lds_size", 120},
    {"private_base", 192}, {"shared_base", 196}, {"queue_ptr", 200},
};
// clang-format on

static bool lies_as_promised(const KernelArgument *hidden, uint64_t start) {
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_arguments); i++)
        if (!strcmp(hidden->name + strlen("hidden_"), hidden_arguments[i].name))
            return hidden->offset == start + hidden_arguments[i].offset;
    return true;
}

static void follow_hidden(Signature *signature, const KernelArgument *first,
                          const KernelArgument *end) {
    bool is_version_5 = strcmp(first->name, "hidden_global_offset_x") != 0;
    // llc lists only those that it preloads, if the kernel reads no others.
    if (!is_version_5 || !strcmp(first->name, "hidden_block_count_x"))
        signature->implicit_offset = first->offset;
    for (const KernelArgument *hidden = first; is_version_5 && hidden < end; hidden++)
        if (hidden->kind != ARGUMENT_HIDDEN ||
            !lies_as_promised(hidden, signature->implicit_offset))
            signature->metadata_doubt = "the metadata lays out the hidden arguments in its own way";
}

void kernarg_follow_metadata(Signature *signature, const Descriptor *descriptor) {
    const KernelArgument *listed = descriptor->arguments.at;
    uint32_t count = 0;
    while (count < descriptor->arguments.count && listed[count].kind != ARGUMENT_HIDDEN)
        count++;
    if (!descriptor->lists_arguments)
        return;
    if (count != signature->argument_count) {
        signature->metadata_doubt = "the metadata lists other arguments than the IR has";
        return;
    }
    uint64_t room = said_or(descriptor->settings.kernarg_bytes, INT32_MAX);
    VEC_EACH (part, signature->arguments) {
        const KernelArgument *argument = &listed[part->argument];
        part->bit_offset += 8 * (argument->offset - part->argument_offset);
        part->bit_limit = 8 * MIN((uint64_t)argument->offset + argument->size, room);
        signature->argument_bytes = MAX(signature->argument_bytes, part->bit_limit / 8);
    }
    if (count < descriptor->arguments.count)
        follow_hidden(signature, &listed[count], listed + descriptor->arguments.count);
}
