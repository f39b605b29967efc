#include "core/gcn/abi/kernarg.h"

#include <string.h>

// AMDGPUUsage, "Code Object V5 Metadata": where llvm.amdgcn.implicitarg.ptr promises each.
// clang-format off
static const struct {
    const char *name;
    uint32_t offset, size;
} hidden_arguments[] = {
    {"block_count_x", 0, 4}, {"block_count_y", 4, 4}, {"block_count_z", 8, 4},
    {"group_size_x", 12, 2}, {"group_size_y", 14, 2}, {"group_size_z", 16, 2},
    {"remainder_x", 18, 2}, {"remainder_y", 20, 2}, {"remainder_z", 22, 2},
    {"global_offset_x", 40, 8}, {"global_offset_y", 48, 8}, {"global_offset_z", 56, 8},
    {"grid_dims", 64, 2},
    {"printf_buffer", 72, 8}, {"hostcall_buffer", 80, 8}, {"multigrid_sync_arg", 88, 8},
    {"heap_v1", 96, 8},
    {"default_queue", 104, 8}, {"completion_action", 112, 8}, {"dynamic_lds_size", 120, 4},
    {"private_base", 192, 4}, {"shared_base", 196, 4}, {"queue_ptr", 200, 8},
};
// clang-format on

static bool lies_as_promised(const KernelArgument *hidden, uint64_t start) {
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_arguments); i++)
        if (!strcmp(hidden->name + strlen("hidden_"), hidden_arguments[i].name))
            return hidden->offset == start + hidden_arguments[i].offset;
    return true;
}

// The runtime fills in only those that are listed.
static uint64_t unlisted_dwords(const KernelArgument *first, const KernelArgument *end) {
    uint64_t dwords = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_arguments); i++) {
        bool is_listed = false;
        for (const KernelArgument *hidden = first; hidden < end; hidden++)
            is_listed |= hidden->kind == ARGUMENT_HIDDEN &&
                         !strcmp(hidden->name + strlen("hidden_"), hidden_arguments[i].name) &&
                         hidden->size == hidden_arguments[i].size;
        if (!is_listed)
            dwords |= (uint64_t)(hidden_arguments[i].size > 4 ? 3 : 1)
                      << hidden_arguments[i].offset / 4;
    }
    return dwords;
}

static void follow_hidden(Signature *signature, const KernelArgument *first,
                          const KernelArgument *end) {
    bool is_version_5 = strcmp(first->name, "hidden_global_offset_x") != 0;
    signature->unlisted_implicit = is_version_5 ? unlisted_dwords(first, end) : 0;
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
    else
        signature->unlisted_implicit = UINT64_MAX;
}
