#include "core/gcn/read/disassemble.h"

#include "core/gcn/isa/target.h"
#include "core/support/error.h"
#include "core/support/process.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

static const double seconds_to_disassemble = 60;

// Kept for the life of the process. With real-true16, operands show the half that the bytes select.
static LLVMDisasmContextRef disassembler_for(const char *cpu, unsigned wave_size) {
    static GHashTable *known;
    if (!known) {
        known = g_hash_table_new(g_str_hash, g_str_equal);
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
    }
    g_autofree char *features =
        g_strdup_printf("+wavefrontsize%u%s", wave_size,
                        gcn_target_features(cpu) & GFX11_UP ? ",+real-true16" : "");
    g_autofree char *key = g_strconcat(cpu, features, NULL);
    LLVMDisasmContextRef context = g_hash_table_lookup(known, key);
    if (!context) {
        context = LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", gcn_target_current_name(cpu),
                                              features, NULL, 0, NULL, NULL);
        g_hash_table_insert(known, g_steal_pointer(&key), context);
    }
    return context;
}

// One line an instruction: its size as a character, and its text.
static int print_instructions(void *context, GString *lines) {
    const Encoded *encoded = context;
    LLVMDisasmContextRef disassembler = disassembler_for(encoded->cpu, encoded->wave_size);
    for (uint64_t at = 0, size; disassembler && at < encoded->size; at += size) {
        char text[512];
        size = LLVMDisasmInstruction(disassembler, (uint8_t *)encoded->bytes + at,
                                     encoded->size - at, encoded->address + at, text, sizeof text);
        // LLVM prints an operand that the instruction cannot take, with a comment.
        if (!size || strstr(text, "/*")) {
            uint32_t word = 0;
            size = size ? size : MIN(sizeof word, encoded->size - at);
            memcpy(&word, encoded->bytes + at, MIN(size, sizeof word));
            g_snprintf(text, sizeof text, ".long 0x%08x", word);
        }
        text[strcspn(text, ";\n")] = '\0';
        g_string_append_printf(lines, "%c%s\n", (char)('A' + size), g_strstrip(text));
    }
    return !disassembler;
}

bool disassemble(const Encoded *encoded, GStringChunk *strings, StatementVec *statements,
                 GError **error) {
    g_auto(ProcessResult) result = {0};
    if (encoded->is_well_formed)
        result.code = print_instructions((void *)encoded, result.output = g_string_new(NULL));
    else if (!process_call(print_instructions, (void *)encoded,
                           &(ProcessLimits){.timeout = seconds_to_disassemble}, &result, error))
        return false;
    if (!process_succeeded(&result))
        return fail_with(error, ERROR_UNSUPPORTED, "bytes that LLVM's disassembler for %s fails on",
                         encoded->cpu);
    uint64_t address = encoded->address;
    for (char *line = g_string_chunk_insert(strings, result.output->str), *end;
         (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        VEC_PUSH(*statements,
                 (Statement){.code = line + 1, .address = address, .size = *line - 'A'});
        address += VEC_LAST(*statements).size;
    }
    return true;
}
