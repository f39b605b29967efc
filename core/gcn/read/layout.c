#include "core/gcn/read/layout.h"

#include "core/gcn/isa/opcode.h"
#include "core/gcn/isa/words.h"
#include "core/gcn/read/descriptor.h"

#include <string.h>

enum { INSTRUCTION_ALIGNMENT = 4 };

Layout layout_begin(void) {
    return (Layout){g_strdup(".text"), .is_executable = true, .alignment = KERNEL_ENTRY_ALIGNMENT,
                    .assigned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

const char *layout_end(Layout *layout) {
    g_free(layout->section);
    g_free(layout->code_section);
    g_hash_table_unref(layout->assigned);
    return layout->doubt;
}

static void lay_bytes(Layout *layout, int64_t multiple) {
    if (layout->is_executable)
        layout->alignment = MIN(layout->alignment, multiple);
}

bool layout_begin_function(Layout *layout) {
    if (!layout->is_executable)
        layout->doubt = "a function lies in a section that is not executable";
    else if (layout->alignment < INSTRUCTION_ALIGNMENT)
        layout->doubt = "a function may be misaligned";
    g_free(layout->code_section);
    layout->code_section = g_strdup(layout->section);
    return layout->alignment >= KERNEL_ENTRY_ALIGNMENT;
}

void layout_add_code(Layout *layout) {
    if (strcmp(layout->section, layout->code_section) != 0)
        layout->doubt = "a function goes on in another section";
    lay_bytes(layout, INSTRUCTION_ALIGNMENT);
}

static void assign(Layout *layout, const char *text) {
    const char *end = *text == '"' ? strrchr(text, '"') : text + strcspn(text, ",= \t");
    if (!g_hash_table_add(layout->assigned, g_strndup(text, end - text)))
        layout->doubt = "the text gives a symbol several values in turn";
}

// `mine,"ax",@progbits`, or from an older llc `mine,#alloc,#execinstr`
static void enter_section(Layout *layout, const char *text) {
    const char *flags = text + strcspn(text, ","), *name = text + (*text == '"');
    g_free(layout->section);
    layout->section = g_strndup(name, strcspn(name, "\","));
    flags += strspn(flags, ", \t");
    layout->is_executable = g_str_has_prefix(name, ".text") || strstr(flags, "#execinstr") ||
                            (*flags == '"' && memchr(flags + 1, 'x', strcspn(flags + 1, "\"")));
}

static void align(Layout *layout, const char *rest, bool is_power) {
    g_autofree char *first = g_strchomp(g_strndup(rest, strcspn(rest, ",")));
    int64_t value;
    if (!layout->is_executable || !word_integer(first, &value))
        return;
    value = is_power ? INT64_C(1) << CLAMP(value, 0, 32) : value;
    // The section is no more aligned than its directives ask, even at its start.
    layout->alignment = MAX(value, MIN(layout->alignment, INSTRUCTION_ALIGNMENT));
}

void layout_read_directive(Layout *layout, const char *name, const char *rest, bool is_in_code) {
    if (!strcmp(name, ".section")) {
        enter_section(layout, rest);
    } else if (opcode_name_matches(".text .data .rodata .bss", name)) {
        g_autofree char *subsection = g_strconcat(name, strcmp(rest, "0") ? rest : "", NULL);
        enter_section(layout, subsection);
    } else if (opcode_name_matches(".set .equ .equiv", name)) {
        assign(layout, rest);
    } else if (opcode_name_matches(
                   ".if* .macro .rep* .irp* .include .end .p*section .previous .subsection",
                   name)) {
        layout->doubt = "the text has conditions, macros or a stack of sections";
    } else if (is_in_code) {
        return; // it is assembled in its place, or refused
    } else if (opcode_name_matches(".p2align* .balign* .align", name)) {
        align(layout, rest, name[1] == 'p');
    } else if (opcode_name_matches(".long .int .quad .4byte .8byte", name)) {
        lay_bytes(layout, INSTRUCTION_ALIGNMENT);
    } else if (opcode_name_matches(
                   ".*byte .short .*word .value .octa .asci? .string .zero .fill .skip .space "
                   ".org .incbin .?leb128 .float .single .double .dc* .ds*",
                   name)) {
        lay_bytes(layout, 1);
    }
}

void layout_open_comment(Layout *layout) {
    layout->doubt = "the text has a comment that may span lines";
}

void layout_read_instruction(Layout *layout, const char *text, bool is_in_code) {
    const char *rest = word_end(text, "= \t");
    if (rest[strspn(rest, " \t")] == '=')
        assign(layout, text);
    else if (!is_in_code)
        lay_bytes(layout, INSTRUCTION_ALIGNMENT);
}
