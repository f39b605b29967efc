#include "fuzz/coverage/blocks.h"

#include "core/support/json.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { STARTS_BLOCK = 1, STARTS_INSTRUCTION = 2 };

void *blocks_new_disassembler(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeDisassembler();
    return LLVMCreateDisasm("x86_64-unknown-linux-gnu", NULL, 0, NULL, NULL);
}

// What follows an unconditional jump is reached through a table, if it is no padding.
static bool ends_block(const char *mnemonic) {
    return *mnemonic == 'j' || g_str_has_prefix(mnemonic, "ret") ||
           g_str_has_prefix(mnemonic, "ud2");
}

// How far a direct jump goes from its own end. Its last bytes hold that.
static bool read_distance(const uint8_t *bytes, size_t length, int32_t *distance) {
    bool is_short = length == 2 && (bytes[0] == 0xeb || (bytes[0] & 0xf0) == 0x70);
    bool is_near = (length == 5 && bytes[0] == 0xe9) ||
                   (length == 6 && bytes[0] == 0x0f && (bytes[1] & 0xf0) == 0x80);
    if (is_short)
        *distance = bytes[1] - (bytes[1] & 0x80 ? 0x100 : 0);
    else if (is_near)
        memcpy(distance, bytes + length - sizeof *distance, sizeof *distance);
    return is_short || is_near;
}

static bool mark_instructions(void *disassembler, const uint8_t *code, uint32_t size,
                              uint8_t *marks) {
    bool follows_end = false;
    for (uint32_t at = 0, length; at < size; at += length) {
        char text[128];
        length = LLVMDisasmInstruction(disassembler, (uint8_t *)code + at, size - at, 0, text,
                                       sizeof text);
        if (!length)
            return false;
        const char *mnemonic = text + strspn(text, "\t ");
        bool is_padding = g_str_has_prefix(mnemonic, "nop") || g_str_has_prefix(mnemonic, "int3");
        marks[at] |= STARTS_INSTRUCTION | (follows_end && !is_padding ? STARTS_BLOCK : 0);
        follows_end = is_padding ? follows_end : ends_block(mnemonic);
        int32_t distance;
        if (read_distance(code + at, length, &distance) && at + length + distance < size)
            marks[at + length + distance] |= STARTS_BLOCK;
    }
    return true;
}

void blocks_find(Blocks *blocks, const Library *library, void *disassembler, CodeRange function) {
    uint32_t size = function.end - function.start;
    g_autofree uint8_t *marks = g_malloc0(size);
    if (mark_instructions(disassembler, library->original + function.start, size, marks))
        for (uint32_t at = 1; at < size; at++)
            if (marks[at] == (STARTS_BLOCK | STARTS_INSTRUCTION))
                code_set_add(&blocks->starts, function.start + at);
    code_set_add(&blocks->starts, function.start);
}

IndexVec blocks_reached(const Blocks *blocks, const Library *library) {
    IndexVec places = {0};
    for (uint32_t i = 0; i < library->function_count; i++) {
        CodeRange function = library_function(library, i);
        for (uint32_t at = function.start;
             at < function.end && code_set_has(&blocks->starts, function.start); at++)
            if (code_set_has(&blocks->reached, at))
                VEC_PUSH(places, at);
    }
    return places;
}

typedef struct {
    const Blocks *blocks;
    json_t *counts, *ran;
} Tally;

// Itanium C++ ABI, "Mangling": llvm::GVNPass::run is _ZN4llvm7GVNPass3runE...
static void count_method(void *context, const char *symbol, CodeRange range) {
    const Tally *tally = context;
    const char *scope = g_str_has_prefix(symbol, "_ZN") ? symbol + 3 + (symbol[3] == 'K') : "";
    if (!g_str_has_prefix(scope, "4llvm") || !code_set_has(&tally->blocks->reached, range.start))
        return;
    char *start;
    size_t length = strtoul(scope + strlen("4llvm"), &start, 10);
    g_autofree char *name = g_strndup(start, MIN(length, strlen(start)));
    const char *method = start + strlen(name);
    bool runs = g_str_has_prefix(method, "3runE")
                    ? g_str_has_suffix(name, "Pass")
                    : g_str_has_prefix(method + strspn(method, G_CSET_DIGITS), "runOn");
    if (runs && !strstr(name, "Wrapper") && !strstr(name, "Manager"))
        json_object_set_new(tally->ran, name, json_true());
    unsigned count = 0;
    for (uint32_t at = range.start; at < range.end; at++)
        count += code_set_has(&tally->blocks->reached, at);
    number_add(tally->counts, name, count);
}

json_t *blocks_by_pass(const Blocks *blocks, const Library *library) {
    g_autoptr(json_t) counts = json_object();
    Tally tally = {blocks, counts, json_object()};
    library_visit_symbols(library, count_method, &tally);
    json_object_update_existing(tally.ran, counts);
    return tally.ran;
}
