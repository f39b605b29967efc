#include "core/gcn/mir/header.h"

#include "core/gcn/isa/target.h"

#include <string.h>

static const char *after_key(const char *text, const char *key) {
    size_t length = strlen(key);
    return !strncmp(text, key, length) && text[length] == ':'
               ? text + length + 1 + strspn(text + length + 1, " \t")
               : NULL;
}

static char **line_with(MirHeader header, const char *key) {
    char **lines = header.module->lines;
    for (uint32_t i = header.function->first; i < header.function->end; i++) {
        if (after_key(lines[i], "body"))
            while (i + 1 < header.function->end && !g_ascii_isalpha(*lines[i + 1]))
                i++;
        else if (after_key(lines[i] + strspn(lines[i], " "), key))
            return &lines[i];
    }
    return NULL;
}

const char *header_text(MirHeader header, const char *key) {
    char **line = line_with(header, key);
    return line ? after_key(*line + strspn(*line, " "), key) : NULL;
}

static int64_t number_or(const char *text, int64_t otherwise) {
    return text && g_ascii_isdigit(text[*text == '-'])
               ? CLAMP(g_ascii_strtoll(text, NULL, 10), -LARGEST_HEADER_NUMBER,
                       LARGEST_HEADER_NUMBER)
               : otherwise;
}

int64_t header_number(MirHeader header, const char *key, int64_t otherwise) {
    return number_or(header_text(header, key), otherwise);
}

bool header_flag(MirHeader header, const char *key) {
    const char *text = header_text(header, key);
    return text && g_str_has_prefix(text, "true");
}

char *header_register(MirHeader header, const char *key) {
    const char *text = header_text(header, key), *name = text ? strchr(text, '$') : NULL;
    return name ? g_strndup(name + 1, strcspn(name + 1, "'\", }")) : NULL;
}

GPtrArray *header_entries(MirHeader header, const char *key) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    char **line = line_with(header, key), **end = header.module->lines + header.function->end;
    for (; line && ++line < end && !g_ascii_isalpha(**line);) {
        const char *text = *line + strspn(*line, " ");
        if (*text == '-') {
            g_ptr_array_add(entries, g_strdup(text + 1));
        } else if (entries->len && *text != '#') {
            g_autofree char *start = entries->pdata[entries->len - 1];
            entries->pdata[entries->len - 1] = g_strconcat(start, " ", text, NULL);
        }
    }
    return entries;
}

const char *entry_text(const char *entry, const char *key) {
    for (const char *at = entry; (at = strstr(at, key)); at++)
        if ((at == entry || strchr(" {,", at[-1])) && after_key(at, key))
            return after_key(at, key);
    return NULL;
}

int64_t entry_number(const char *entry, const char *key, int64_t otherwise) {
    return number_or(entry_text(entry, key), otherwise);
}

char *mir_embedded_ir(const MirModule *module) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = module->first_ir; i < module->end_ir; i++)
        g_string_append_printf(text, "%s\n",
                               module->lines[i] + MIN(strspn(module->lines[i], " "), 2));
    return g_string_free(text, false);
}

static const char *ir_line(const MirModule *module, uint32_t index) {
    return index < module->end_ir ? module->lines[index] + strspn(module->lines[index], " ") : "";
}

// The index of its `define`, or the end of the IR.
static uint32_t find_definition(MirHeader header) {
    const char *name = header.function->name;
    g_autoptr(GString) quoted = g_string_new("@\"");
    for (const char *at = name; *at; at++)
        if (g_ascii_isprint(*at) && *at != '"')
            g_string_append_len(quoted, *at == '\\' ? "\\\\" : at, *at == '\\' ? 2 : 1);
        else
            g_string_append_printf(quoted, "\\%02X", (uint8_t)*at);
    g_string_append(quoted, "\"(");
    g_autofree char *plain = g_strconcat("@", name, "(", NULL);
    uint32_t i = header.module->first_ir;
    for (; i < header.module->end_ir; i++) {
        const char *line = ir_line(header.module, i);
        if (g_str_has_prefix(line, "define ") && (strstr(line, plain) || strstr(line, quoted->str)))
            break;
    }
    return i;
}

char *header_attributes(MirHeader header) {
    const MirModule *module = header.module;
    const char *line = ir_line(module, find_definition(header)), *group = g_strrstr(line, " #");
    g_autofree char *key =
        group ? g_strdup_printf("attributes #%" G_GINT64_FORMAT " ", number_or(group + 2, -1))
              : NULL;
    for (uint32_t i = module->first_ir; key && i < module->end_ir; i++)
        if (g_str_has_prefix(ir_line(module, i), key))
            return g_strconcat(line, ir_line(module, i), NULL);
    return *line ? g_strdup(line) : NULL;
}

static bool has_void_signature(const char *definition) {
    return strstr(definition, " void @") && strstr(definition, "() ") &&
           (!strstr(definition, "amdgpu_") ||
            strstr(definition, "amdgpu_") > strchr(definition, '@'));
}

bool header_is_bare(MirHeader header) {
    const MirModule *module = header.module;
    uint32_t line = find_definition(header);
    if (line == module->end_ir)
        return true;
    uint32_t body = line + 1 + (strchr(ir_line(module, line + 1), ':') != NULL);
    return has_void_signature(ir_line(module, line)) &&
           g_str_equal(ir_line(module, body), "unreachable") && *ir_line(module, body + 1) == '}';
}

static System system_of(const MirModule *module) {
    for (uint32_t i = module->first_ir; i < module->end_ir; i++) {
        const char *line = ir_line(module, i);
        if (g_str_has_prefix(line, "target triple"))
            return strstr(line, "-amdhsa")   ? SYSTEM_HSA
                   : strstr(line, "-amdpal") ? SYSTEM_PAL
                   : strstr(line, "-mesa3d") ? SYSTEM_MESA
                                             : SYSTEM_NONE;
    }
    return SYSTEM_NONE;
}

// The number of the argument's first SGPR, or UNSAID.
static int64_t argument_sgpr(MirHeader header, const char *key) {
    g_autofree char *name = header_register(header, key);
    return name && g_str_has_prefix(name, "sgpr") ? number_or(name + strlen("sgpr"), UNSAID)
                                                  : UNSAID;
}

// llc hands out the registers in the order that the hardware fills them.
static void describe_kernel(MirHeader header, const char *attributes, MachineFunction *function) {
    static const char *const user[USER_SGPR_KINDS] = {
        "privateSegmentBuffer", "dispatchPtr",     "queuePtr",          "kernargSegmentPtr",
        "dispatchID",           "flatScratchInit", "privateSegmentSize"};
    static const char *const system[] = {"workGroupIDX", "workGroupIDY", "workGroupIDZ",
                                         "workGroupInfo", "privateSegmentWaveByteOffset"};
    Settings *settings = &function->descriptor.settings;
    settings->preload_length = header_number(header, "numKernargPreloadSGPRs", 0);
    settings->user_sgpr_count = settings->preload_length;
    for (UserSgpr kind = 0; kind < USER_SGPR_KINDS; kind++)
        if ((settings->user_sgprs[kind] = argument_sgpr(header, user[kind]) != UNSAID))
            settings->user_sgpr_count += kind == USER_SCRATCH_DESCRIPTOR ? 4
                                         : kind == USER_SCRATCH_SIZE     ? 1
                                                                         : 2;
    int64_t *enables[] = {&settings->group_ids[0], &settings->group_ids[1], &settings->group_ids[2],
                          &settings->group_info, &settings->enables_scratch};
    for (size_t i = G_N_ELEMENTS(system); i--;) {
        int64_t sgpr = argument_sgpr(header, system[i]);
        if ((*enables[i] = sgpr != UNSAID))
            settings->user_sgpr_count = sgpr;
    }
    if (function->features & GFX12)
        settings->group_ids[2] = !strstr(attributes, "\"amdgpu-no-workgroup-id-z\"");
    if (function->features & ARCHITECTED_SCRATCH)
        settings->enables_scratch = true;
    settings->last_workitem_axis = header_text(header, "workItemIDZ")   ? 2
                                   : header_text(header, "workItemIDY") ? 1
                                                                        : 0;
    if (function->target.system == SYSTEM_HSA)
        function->descriptor.kind = DESCRIPTOR_HSA;
}

static int64_t mode_bit(MirHeader header, const char *key) {
    return header_text(header, key) ? header_flag(header, key) : UNSAID;
}

static int64_t denormal_mode(MirHeader header, const char *in, const char *out) {
    return header_text(header, in) ? header_flag(header, in) | header_flag(header, out) << 1
                                   : UNSAID;
}

void header_describe(MirHeader header, MachineFunction *function) {
    Settings *settings = &function->descriptor.settings;
    g_autofree char *given = header_attributes(header);
    const char *attributes = given ? given : "";
    function->target.system = system_of(header.module);
    function->target.sram_ecc = strstr(attributes, "+sramecc")   ? FEATURE_ON
                                : strstr(attributes, "-sramecc") ? FEATURE_OFF
                                                                 : FEATURE_ANY;
    settings->is_wave32 = function->features & GFX9 || strstr(attributes, "+wavefrontsize64") ? 0
                          : strstr(attributes, "+wavefrontsize32") ? 1
                                                                   : UNSAID;
    settings->ieee_mode = function->features & GFX12 ? UNSAID : mode_bit(header, "ieee");
    settings->dx10_clamp = mode_bit(header, "dx10-clamp");
    settings->denormals_32 = denormal_mode(header, "fp32-input-denormals", "fp32-output-denormals");
    settings->denormals_16_64 =
        denormal_mode(header, "fp64-fp16-input-denormals", "fp64-fp16-output-denormals");
    settings->is_from_new_llc = header_text(header, "hasInitWholeWave") ? 1 : UNSAID;
    if (strstr(attributes, " amdgpu_ps "))
        settings->ps_inputs = header_number(header, "psInputAddr", UNSAID);
    if (header_flag(header, "isEntryFunction"))
        settings->lds_bytes = header_number(header, "ldsSize", 0);
    if (strstr(attributes, " amdgpu_kernel ") || strstr(attributes, " spir_kernel "))
        describe_kernel(header, attributes, function);
}
