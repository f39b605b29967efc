// What code declares of itself: a kernel's descriptor, its metadata, and the resources that llc
// notes for every function. AMDGPUUsage, "Kernel Descriptor" and "Code Object Metadata".
#pragma once

#include "core/support/vec.h"

#include <jansson.h>
#include <stdbool.h>

typedef enum { DESCRIPTOR_NONE, DESCRIPTOR_HSA, DESCRIPTOR_KERNEL_CODE } DescriptorKind;

// In the order in which they take SGPRs.
typedef enum {
    USER_SCRATCH_DESCRIPTOR,
    USER_DISPATCH_POINTER,
    USER_QUEUE_POINTER,
    USER_KERNARG_POINTER,
    USER_DISPATCH_ID,
    USER_FLAT_SCRATCH,
    USER_SCRATCH_SIZE,
    USER_SGPR_KINDS,
} UserSgpr;

static inline unsigned user_sgpr_dwords(UserSgpr kind) {
    return kind == USER_SCRATCH_DESCRIPTOR ? 4 : kind == USER_SCRATCH_SIZE ? 1 : 2;
}

enum { UNSAID = -1 };

// Each is UNSAID or not negative.
typedef struct {
    // Limits. Of several declarations, the least counts.
    int64_t sgprs, vgprs, agprs, vgprs_and_agprs, first_agpr;
    int64_t scratch_bytes, lds_bytes, kernarg_bytes, group_size;
    int64_t reserves_vcc, has_dynamic_stack;
    // What the hardware and the runtime are told, whatever llc's notes say.
    int64_t granted_sgprs, granted_kernarg_bytes, grants_dynamic_stack;

    int64_t is_wave32, wgp_mode, tg_split;
    int64_t round_32, round_16_64, denormals_32, denormals_16_64;
    int64_t ieee_mode, dx10_clamp, fp16_overflow, exceptions;

    int64_t user_sgprs[USER_SGPR_KINDS], user_sgpr_count;
    int64_t preload_offset, preload_length; // in dwords of the arguments
    int64_t group_ids[3], group_info, enables_scratch, last_workitem_axis;
    int64_t ps_inputs;

    int64_t is_from_old_llc, is_from_new_llc; // 19 or older; 20 or newer
} Settings;

typedef enum { ARGUMENT_VALUE, ARGUMENT_GLOBAL, ARGUMENT_LDS, ARGUMENT_HIDDEN } ArgumentKind;

typedef struct {
    ArgumentKind kind;
    uint32_t offset, size;
    const char *name; // or NULL; of a hidden one, its .value_kind
} KernelArgument;

typedef struct {
    DescriptorKind kind;
    Settings settings;
    bool lists_arguments;
    VEC(KernelArgument) arguments;
    const char *flaw; // why a runtime may not start the kernel as it is described, or NULL
} Descriptor;

Settings settings_unsaid(void);

static inline int64_t said_or(int64_t setting, int64_t otherwise) {
    return setting == UNSAID ? otherwise : setting;
}

// The name is a directive, a field of .amd_kernel_code_t, a key of metadata, what follows the
// function's name in a resource symbol, or the head of one of llc's comments. Others are ignored.
void settings_declare(Settings *settings, const char *name, int64_t value);
// Gives what is still UNSAID the value that it has in `others`.
void settings_complete(Settings *settings, const Settings *others);
// The values that the assembler gives to what .amdhsa_kernel leaves out.
void settings_complete_for_hsa(Settings *settings);

// A register that the driver writes before the launch, by its byte address.
void settings_declare_register(Settings *settings, uint64_t address, uint32_t value);

enum { KERNEL_DESCRIPTOR_BYTES = 64, KERNEL_ENTRY_ALIGNMENT = 256 };

void descriptor_read_bytes(Descriptor *descriptor, const uint8_t *bytes, uint32_t features);
// One function's entry of HSA or PAL metadata, which must outlive the descriptor. False if its
// arguments are malformed.
bool descriptor_read_metadata(Descriptor *descriptor, const json_t *entry);
void descriptor_clear(Descriptor *descriptor);
