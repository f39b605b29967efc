#include "core/gcn/read/descriptor.h"

#include "core/gcn/isa/target.h"
#include "core/support/bits.h"
#include "core/support/json.h"

#include <stddef.h>
#include <string.h>

enum { SETTING_COUNT = sizeof(Settings) / sizeof(int64_t), LARGEST_KERNARG_OFFSET = 1 << 20 };

typedef enum { LATEST, LEAST, ANY } Merge;

// A key may set several settings, each from some of its bits.
typedef struct {
    const char *keys;
    size_t offset;
    Merge merge;
    unsigned low, width; // a width of 0 takes the whole value, and -1 only that it is there
} Key;

#define AT(member) offsetof(Settings, member)
#define USER(name, kind)                                                                           \
    {".amdhsa_user_sgpr_" name " enable_sgpr_" name, AT(user_sgprs[kind]), LATEST, 0, 0}
#define PRESENT 0, UINT_MAX

// clang-format off
static const Key keys[] = {
    {".amdhsa_next_free_sgpr .sgpr_count wavefront_sgpr_count numbered_sgpr NumSgprs", AT(sgprs), LEAST, 0, 0},
    {".amdhsa_next_free_vgpr .amdhsa_accum_offset .vgpr_count workitem_vgpr_count num_vgpr NumVgprs", AT(vgprs), LEAST, 0, 0},
    {".agpr_count num_agpr NumAgprs", AT(agprs), LEAST, 0, 0},
    {".amdhsa_next_free_vgpr", AT(vgprs_and_agprs), LEAST, 0, 0},
    {".amdhsa_accum_offset", AT(first_agpr), LATEST, 0, 0},
    {".amdhsa_private_segment_fixed_size .private_segment_fixed_size workitem_private_segment_byte_size "
     ".scratch_memory_size private_seg_size ScratchSize", AT(scratch_bytes), LEAST, 0, 0},
    {".amdhsa_group_segment_fixed_size .group_segment_fixed_size workgroup_group_segment_byte_size "
     "LDSByteSize", AT(lds_bytes), LEAST, 0, 0},
    {".kernarg_segment_size kernarg_segment_byte_size", AT(kernarg_bytes), LEAST, 0, 0},
    {".max_flat_workgroup_size", AT(group_size), LEAST, 0, 0},
    {".amdhsa_reserve_vcc", AT(reserves_vcc), LATEST, 0, 0},
    {".amdhsa_uses_dynamic_stack .uses_dynamic_stack is_dynamic_callstack has_dyn_sized_stack", AT(has_dynamic_stack), ANY, 0, 0},
    {".amdhsa_uses_dynamic_stack .uses_dynamic_stack", AT(grants_dynamic_stack), LEAST, 0, 0},
    {".amdhsa_wavefront_size32 enable_wavefront_size32", AT(is_wave32), LATEST, 0, 0},
    {".amdhsa_workgroup_processor_mode .wgp_mode enable_wgp_mode", AT(wgp_mode), LATEST, 0, 0},
    {".amdhsa_tg_split", AT(tg_split), LATEST, 0, 0},

    {".amdhsa_float_round_mode_32 FloatMode float_mode", AT(round_32), LATEST, 0, 2},
    {".amdhsa_float_round_mode_16_64", AT(round_16_64), LATEST, 0, 2},
    {".amdhsa_float_denorm_mode_32", AT(denormals_32), LATEST, 0, 2},
    {".amdhsa_float_denorm_mode_16_64", AT(denormals_16_64), LATEST, 0, 2},
    {"FloatMode float_mode", AT(round_16_64), LATEST, 2, 2},
    {"FloatMode float_mode", AT(denormals_32), LATEST, 4, 2},
    {"FloatMode float_mode", AT(denormals_16_64), LATEST, 6, 2},
    {".amdhsa_ieee_mode enable_ieee_mode IeeeMode", AT(ieee_mode), LATEST, 0, 0},
    {".amdhsa_dx10_clamp enable_dx10_clamp", AT(dx10_clamp), LATEST, 0, 0},
    {".amdhsa_fp16_overflow", AT(fp16_overflow), LATEST, 0, 0},
    {".amdhsa_exception_fp_ieee_invalid_op .amdhsa_exception_fp_denorm_src .amdhsa_exception_fp_ieee_div_zero "
     ".amdhsa_exception_fp_ieee_overflow .amdhsa_exception_fp_ieee_underflow .amdhsa_exception_fp_ieee_inexact "
     ".amdhsa_exception_int_div_zero enable_exception", AT(exceptions), ANY, 0, 0},

    USER("private_segment_buffer", USER_SCRATCH_DESCRIPTOR),
    USER("dispatch_ptr", USER_DISPATCH_POINTER),
    USER("queue_ptr", USER_QUEUE_POINTER),
    USER("kernarg_segment_ptr", USER_KERNARG_POINTER),
    USER("dispatch_id", USER_DISPATCH_ID),
    USER("flat_scratch_init", USER_FLAT_SCRATCH),
    USER("private_segment_size", USER_SCRATCH_SIZE),
    {".amdhsa_user_sgpr_count user_sgpr_count COMPUTE_PGM_RSRC2:USER_SGPR", AT(user_sgpr_count), LATEST, 0, 0},
    {".amdhsa_user_sgpr_kernarg_preload_offset", AT(preload_offset), LATEST, 0, 9},
    {".amdhsa_user_sgpr_kernarg_preload_length", AT(preload_length), LATEST, 0, 7},
    {".amdhsa_system_sgpr_workgroup_id_x enable_sgpr_workgroup_id_x COMPUTE_PGM_RSRC2:TGID_X_EN", AT(group_ids[0]), LATEST, 0, 0},
    {".amdhsa_system_sgpr_workgroup_id_y enable_sgpr_workgroup_id_y COMPUTE_PGM_RSRC2:TGID_Y_EN", AT(group_ids[1]), LATEST, 0, 0},
    {".amdhsa_system_sgpr_workgroup_id_z enable_sgpr_workgroup_id_z COMPUTE_PGM_RSRC2:TGID_Z_EN", AT(group_ids[2]), LATEST, 0, 0},
    {".amdhsa_system_sgpr_workgroup_info enable_sgpr_workgroup_info", AT(group_info), LATEST, 0, 0},
    {".amdhsa_system_sgpr_private_segment_wavefront_offset .amdhsa_enable_private_segment "
     "enable_sgpr_private_segment_wave_byte_offset COMPUTE_PGM_RSRC2:SCRATCH_EN", AT(enables_scratch), LATEST, 0, 0},
    {".amdhsa_system_vgpr_workitem_id enable_vgpr_workitem_id COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT", AT(last_workitem_axis), LATEST, 0, 2},
    {"SPI_PS_INPUT_ADDR", AT(ps_inputs), LATEST, 0, 0},
    {"NumSgprs", AT(is_from_old_llc), ANY, PRESENT},
    {"num_vgpr", AT(is_from_new_llc), ANY, PRESENT},
};
// clang-format on

static int64_t *setting_at(Settings *settings, size_t offset) {
    return (int64_t *)(void *)((char *)settings + offset);
}

Settings settings_unsaid(void) {
    Settings settings;
    memset(&settings, UNSAID, sizeof settings);
    return settings;
}

static void merge(int64_t *setting, Merge how, int64_t value) {
    if (*setting == UNSAID || how == LATEST)
        *setting = value;
    else
        *setting = how == LEAST ? MIN(*setting, value) : MAX(*setting, value);
}

// Maps each spelling to the list of its rows.
static void *index_keys(void *unused G_GNUC_UNUSED) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        g_autofree char **names = g_strsplit(key->keys, " ", 0);
        for (char **name = names; *name; name++)
            g_hash_table_insert(index, *name,
                                g_slist_prepend(g_hash_table_lookup(index, *name), (Key *)key));
    }
    return index;
}

void settings_declare(Settings *settings, const char *name, int64_t value) {
    static GOnce once = G_ONCE_INIT;
    GSList *rows = g_hash_table_lookup(g_once(&once, index_keys, NULL), name);
    for (; rows && value >= 0; rows = rows->next) {
        const Key *key = rows->data;
        merge(setting_at(settings, key->offset), key->merge,
              key->width == UINT_MAX ? 1
              : key->width           ? value >> key->low & (int64_t)bits_ones(key->width)
                                     : value);
    }
}

void settings_complete(Settings *settings, const Settings *others) {
    Settings source = *others;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        int64_t *setting = setting_at(settings, i * sizeof *setting);
        *setting = said_or(*setting, *setting_at(&source, i * sizeof *setting));
    }
}

void settings_complete_for_hsa(Settings *settings) {
    Settings defaults = settings_unsaid();
    defaults.round_32 = defaults.round_16_64 = defaults.denormals_32 = 0;
    defaults.denormals_16_64 = 3;
    defaults.ieee_mode = defaults.dx10_clamp = defaults.group_ids[0] = 1;
    defaults.group_ids[1] = defaults.group_ids[2] = defaults.last_workitem_axis = 0;
    defaults.enables_scratch = 0;
    settings_complete(settings, &defaults);
}

static int64_t bits_at(uint32_t word, unsigned low, unsigned width) {
    return word >> low & (uint32_t)bits_ones(width);
}

// "compute_pgm_rsrc1 for GFX6-GFX12"
static void read_float_modes(Settings *settings, uint32_t word, bool has_ieee_bit) {
    settings_declare(settings, "FloatMode", bits_at(word, 12, 8));
    settings->dx10_clamp = !has_ieee_bit || bits_at(word, 21, 1);
    settings->ieee_mode = !has_ieee_bit || bits_at(word, 23, 1);
    settings->fp16_overflow = bits_at(word, 26, 1);
}

// "compute_pgm_rsrc2 for GFX6-GFX12"
static void read_system_registers(Settings *settings, uint32_t word) {
    settings->enables_scratch = bits_at(word, 0, 1);
    settings->user_sgpr_count = bits_at(word, 1, 5);
    for (unsigned axis = 0; axis < 3; axis++)
        settings->group_ids[axis] = bits_at(word, 7 + axis, 1);
    settings->group_info = bits_at(word, 10, 1);
    settings->last_workitem_axis = bits_at(word, 11, 2);
    settings->exceptions = bits_at(word, 24, 7);
}

void settings_declare_register(Settings *settings, uint64_t address, uint32_t value) {
    enum { COMPUTE_PGM_RSRC2 = 0xb84c, SPI_PS_INPUT_ADDR = 0x286d0 };
    if (address == COMPUTE_PGM_RSRC2)
        read_system_registers(settings, value);
    else if (address == SPI_PS_INPUT_ADDR)
        settings->ps_inputs = value;
}

// Registers are handed out in blocks, so these limits may be higher than the metadata's.
static void read_register_counts(Settings *settings, uint32_t rsrc1, uint32_t rsrc3,
                                 uint32_t features) {
    int64_t block = features & HAS_CDNA2 || settings->is_wave32 ? 8 : 4;
    settings_declare(settings, ".amdhsa_next_free_vgpr", (bits_at(rsrc1, 0, 6) + 1) * block);
    if (features & HAS_CDNA2)
        settings_declare(settings, ".amdhsa_accum_offset", (bits_at(rsrc3, 0, 6) + 1) * 4);
    if (features & GFX9) {
        settings->granted_sgprs = (bits_at(rsrc1, 6, 4) / 2 + 1) * 16;
        merge(&settings->sgprs, LEAST, settings->granted_sgprs);
    }
}

void descriptor_read_bytes(Descriptor *descriptor, const uint8_t *bytes, uint32_t features) {
    enum { LDS = 0, SCRATCH = 1, KERNARG = 2, RSRC3 = 11, RSRC1 = 12, RSRC2 = 13, PROPERTIES = 14 };
    uint32_t words[KERNEL_DESCRIPTOR_BYTES / 4];
    memcpy(words, bytes, sizeof words);
    Settings *settings = &descriptor->settings;
    descriptor->kind = DESCRIPTOR_HSA;
    merge(&settings->lds_bytes, LEAST, words[LDS]);
    merge(&settings->scratch_bytes, LEAST, words[SCRATCH]);
    if (words[KERNARG]) // zero leaves it unsaid
        settings->granted_kernarg_bytes = words[KERNARG];
    for (UserSgpr kind = 0; kind < USER_SGPR_KINDS; kind++)
        settings->user_sgprs[kind] = bits_at(words[PROPERTIES], kind, 1);
    settings->is_wave32 = bits_at(words[PROPERTIES], 10, 1) && !(features & GFX9);
    settings->wgp_mode = bits_at(words[RSRC1], 29, 1);
    settings->tg_split = features & HAS_CDNA2 && bits_at(words[RSRC3], 16, 1);
    settings_declare(settings, ".amdhsa_uses_dynamic_stack", bits_at(words[PROPERTIES], 11, 1));
    settings->preload_length = bits_at(words[PROPERTIES], 16, 7);
    settings->preload_offset = bits_at(words[PROPERTIES], 23, 9);
    read_float_modes(settings, words[RSRC1], !(features & GFX12));
    read_system_registers(settings, words[RSRC2]);
    read_register_counts(settings, words[RSRC1], words[RSRC3], features);
}

static bool read_argument(const json_t *json, KernelArgument *argument) {
    const json_t *offset = json_object_get(json, ".offset"), *size = json_object_get(json, ".size");
    const char *kind = text_or_empty(json, ".value_kind");
    bool is_hidden = g_str_has_prefix(kind, "hidden_");
    *argument = (KernelArgument){is_hidden                                 ? ARGUMENT_HIDDEN
                                 : !strcmp(kind, "global_buffer")          ? ARGUMENT_GLOBAL
                                 : !strcmp(kind, "dynamic_shared_pointer") ? ARGUMENT_LDS
                                                                           : ARGUMENT_VALUE,
                                 json_integer_value(offset), json_integer_value(size),
                                 is_hidden ? kind : json_text_at(json, ".name")};
    return json_is_integer(offset) && json_is_integer(size) &&
           ((uint64_t)json_integer_value(offset) | json_integer_value(size)) <
               LARGEST_KERNARG_OFFSET;
}

bool descriptor_read_metadata(Descriptor *descriptor, const json_t *entry) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)entry, key, value)
        if (json_is_integer(value) || json_is_boolean(value))
            settings_declare(&descriptor->settings, key,
                             json_integer_value(value) + json_is_true(value));
    json_int_t wave_size = json_integer_value(json_object_get(entry, ".wavefront_size"));
    if (wave_size && descriptor->settings.is_wave32 == UNSAID)
        descriptor->settings.is_wave32 = wave_size == 32;
    if (wave_size && descriptor->settings.is_wave32 != (wave_size == 32))
        descriptor->flaw = "the metadata and the descriptor give two wave sizes";

    descriptor->lists_arguments = json_object_get(entry, ".args");
    size_t i;
    json_array_foreach (json_object_get(entry, ".args"), i, value) {
        KernelArgument argument;
        if (!read_argument(value, &argument))
            return false;
        VEC_PUSH(descriptor->arguments, argument);
    }
    return true;
}

void descriptor_clear(Descriptor *descriptor) {
    VEC_FREE(descriptor->arguments);
}
