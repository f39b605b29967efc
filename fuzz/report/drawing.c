#include "fuzz/report/drawing.h"

#include "core/llvm/module.h"
#include "core/llvm/names.h"
#include "core/llvm/uniformity.h"
#include "core/support/json.h"
#include "core/support/process.h"
#include "fuzz/report/page.h"

enum { MOST_LINES = 12, LONGEST_LINE = 56, MOST_BLOCKS = 300 };
static const double layout_seconds = 20;

typedef struct {
    char *name;
    GPtrArray *lines;
    GPtrArray *successors; // by name
    bool diverges;
    bool is_two_way; // its first successor is taken on true, the second on false
} Box;

typedef VEC(Box) Boxes;

static Box *add_box(Boxes *boxes, char *name) {
    VEC_PUSH(*boxes, (Box){name, g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free), false, false});
    return &VEC_LAST(*boxes);
}

static void boxes_clear(Boxes *boxes) {
    VEC_EACH (box, *boxes) {
        g_free(box->name);
        g_ptr_array_unref(box->lines);
        g_ptr_array_unref(box->successors);
    }
    VEC_FREE(*boxes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Boxes, boxes_clear)

bool drawing_is_possible(void) {
    g_autofree char *dot = g_find_program_in_path("dot");
    return dot;
}

// Names come with and without their sigil and quotes.
static bool same_name(const char *one, const char *other) {
    if (!one || !other)
        return false;
    one += strspn(one, "%\"");
    other += strspn(other, "%\"");
    size_t length = strcspn(one, "\"");
    return length == strcspn(other, "\"") && strncmp(one, other, length) == 0;
}

// With no `to`, whether the path has the block at all.
static bool path_has(const json_t *path, const char *from, const char *to) {
    for (size_t i = 0; i < json_array_size(path); i++)
        if (same_name(json_string_value(json_array_get(path, i)), from) &&
            (!to || same_name(json_string_value(json_array_get(path, i + 1)), to)))
            return true;
    return false;
}

static void append_label_line(GString *dot, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *at = valid;
    for (int shown = 0; *at && shown < LONGEST_LINE; at = g_utf8_next_char(at), shown++) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(dot, '\\');
        if (character == '&')
            g_string_append(dot, "&amp;");
        else
            g_string_append_unichar(dot, g_unichar_isprint(character) ? character : ' ');
    }
    g_string_append(dot, *at ? "...\\l" : "\\l");
}

static void append_box(GString *dot, const Boxes *boxes, const Box *box, const json_t *path) {
    g_string_append_printf(dot, "n%td [label=\"", box - boxes->at);
    append_label_line(dot, box->name);
    for (unsigned i = 0; i < box->lines->len; i++) {
        if (i < MOST_LINES || i + 1 == box->lines->len)
            append_label_line(dot, box->lines->pdata[i]);
        else if (i == MOST_LINES)
            append_label_line(dot, "  ...");
    }
    bool taken = path_has(path, box->name, NULL);
    g_string_append_printf(dot, "\" class=\"%s%s\" fillcolor=\"%s\"%s];\n", taken ? "taken " : "",
                           box->diverges ? "divergent" : "", taken ? "#dcebfb" : "white",
                           box->diverges ? " color=\"#c2570c\" peripheries=2" : "");
    for (unsigned i = 0; i < box->successors->len; i++) {
        VEC_EACH (next, *boxes) {
            if (!g_str_equal(next->name, box->successors->pdata[i]))
                continue;
            g_string_append_printf(
                dot, "n%td -> n%td [label=\"%s\"%s%s];\n", box - boxes->at, next - boxes->at,
                box->is_two_way ? (i ? " F" : " T") : "", box->diverges ? " style=dashed" : "",
                path_has(path, box->name, next->name) ? " color=\"#0b5cad\" penwidth=2.5" : "");
        }
    }
}

static void draw(GString *page, const Boxes *boxes, const json_t *path) {
    if (!boxes->count || boxes->count > MOST_BLOCKS) {
        markup(page, "<p class=\"quiet\">Not drawn: it has %u blocks.</p>\n", boxes->count);
        return;
    }
    g_autoptr(GString) dot = g_string_new(
        "digraph cfg { ranksep=0.3; node [shape=box style=filled fontname=Courier fontsize=10];\n"
        "edge [fontname=Courier fontsize=10];\n");
    VEC_EACH (box, *boxes)
        append_box(dot, boxes, box, path);
    g_string_append(dot, "}\n");
    g_auto(ProcessResult) result = {0};
    const char *svg = NULL;
    if (!process_run((const char *[]){"dot", "-Tsvg", NULL}, dot,
                     &(ProcessLimits){.timeout = layout_seconds}, &result, NULL))
        markup(page, "<p class=\"quiet\">Not drawn: install the package graphviz.</p>\n");
    else if (process_succeeded(&result) && (svg = strstr(result.output->str, "<svg")))
        g_string_append(page, svg);
    else
        markup(page, "<p class=\"quiet\">Not drawn: dot failed. %s</p>\n", result.errors->str);
}

static LLVMValueRef find_definition(LLVMModuleRef module, const char *name) {
    LLVMValueRef function = name ? LLVMGetNamedFunction(module, name) : NULL;
    if (function && !LLVMIsDeclaration(function))
        return function;
    g_auto(ValueList) functions = module_definitions(module);
    return functions.count ? functions.at[0] : NULL;
}

static void add_ir_blocks(Boxes *boxes, LLVMValueRef function) {
    g_autoptr(Uniformity) uniformity = uniformity_new(function);
    VEC_EACH (block, uniformity->cfg->blocks) {
        Box *box = add_box(boxes, block_name(*block));
        if (uniformity->cfg->blocks.count > MOST_BLOCKS)
            continue;
        for (LLVMValueRef at = LLVMGetFirstInstruction(*block); at; at = LLVMGetNextInstruction(at))
            g_ptr_array_add(box->lines, value_text(at));
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            g_ptr_array_add(box->successors, block_name(LLVMGetSuccessor(terminator, i)));
        box->is_two_way = LLVMIsABranchInst(terminator) && box->successors->len == 2;
        box->diverges = function_is_amdgcn(function) &&
                        branch_is_divergent(uniformity, cfg_node(uniformity->cfg, *block));
    }
}

void draw_ir(GString *page, const char *ir, const char *function, const json_t *path) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(GError) error = NULL;
    g_autoptr(LLVMModule) module = module_parse(context, ir, strlen(ir), "IR", &error);
    if (!module) {
        markup(page, "<p class=\"quiet\">Not drawn: %s</p>\n", error->message);
        return;
    }
    g_auto(Boxes) boxes = {0};
    LLVMValueRef definition = find_definition(module, function);
    if (definition)
        add_ir_blocks(&boxes, definition);
    draw(page, &boxes, path);
}

// llc starts each block with a label, or with a comment where no branch needs one.
static char *block_label(const char *line) {
    if (g_str_has_prefix(line, "; %bb."))
        line += strlen("; ");
    else if (!g_str_has_prefix(line, ".LBB") && !g_str_has_prefix(line, "BB"))
        return NULL;
    return g_strndup(line, strcspn(line, ":"));
}

json_t *assembly_blocks_on(const char *assembly, const json_t *path) {
    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    json_int_t count = g_strv_length(lines);
    json_t *names = json_array(), *step;
    size_t i;
    json_array_foreach (path, i, step) {
        json_int_t from = CLAMP(json_integer_value(json_object_get(step, "from")), 0, count);
        json_int_t to = MIN(json_integer_value(json_object_get(step, "to")), count);
        char *label = NULL;
        while (from > 0 && !(label = block_label(lines[from - 1])))
            from--;
        for (; label || from < to; label = from < to ? block_label(lines[from++]) : NULL) {
            if (label)
                json_array_append_new(names, json_text(label));
            g_free(label);
        }
    }
    return names;
}

// Returns whether control can go on to the next line.
static bool add_instruction(Box *box, const char *instruction) {
    g_ptr_array_add(box->lines, g_strconcat("  ", instruction, NULL));
    box->diverges |= strstr(instruction, "saveexec") || strstr(instruction, "s_cbranch_exec");
    bool jumps = g_str_has_prefix(instruction, "s_branch ");
    if ((jumps || g_str_has_prefix(instruction, "s_cbranch_")) && strchr(instruction, ' '))
        g_ptr_array_add(box->successors, g_strdup(strrchr(instruction, ' ') + 1));
    return !jumps && !g_str_has_prefix(instruction, "s_endpgm") &&
           !g_str_has_prefix(instruction, "s_setpc");
}

void draw_assembly(GString *page, const char *assembly, const char *function, const json_t *path) {
    g_autofree char *heading = g_strconcat("\n", function ? function : "", ":", NULL);
    const char *start = function ? strstr(assembly, heading) : NULL;
    g_auto(GStrv) lines = g_strsplit(start ? start : assembly, "\n", -1);
    g_auto(Boxes) boxes = {0};
    bool falls_through = false;
    for (char **line = lines; *line && !g_str_has_prefix(*line, ".Lfunc_end"); line++) {
        char *label = block_label(*line);
        if (label) {
            if (falls_through)
                g_ptr_array_add(VEC_LAST(boxes).successors, g_strdup(label));
            add_box(&boxes, label);
            falls_through = true;
        } else if (boxes.count && g_ascii_isspace(**line)) {
            (*line)[strcspn(*line, ";")] = '\0';
            if (g_ascii_isalpha(*g_strstrip(*line)))
                falls_through = add_instruction(&VEC_LAST(boxes), *line);
        }
    }
    draw(page, &boxes, path);
}
