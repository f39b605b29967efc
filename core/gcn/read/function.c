// Decodes a function's statements, and builds its control-flow graph.
#include "core/gcn/read/function.h"

#include "core/gcn/lower/table.h"
#include "core/llvm/inspect.h"
#include "core/support/error.h"

#include <string.h>

static void begin_block(GcnFunction *function, const char *label) {
    uint32_t here = function->instructions.count;
    if (function->blocks.count)
        VEC_LAST(function->blocks).end = here;
    VEC_PUSH(function->blocks, (CodeBlock){label, NULL, here, here, NO_NODE});
}

// `labels` maps each label to its block.
static bool decode(GcnFunction *function, GHashTable *labels, GError **error) {
    begin_block(function, NULL);
    begin_block(function, function->listing->name);
    VEC_EACH (statement, function->listing->statements) {
        if (statement->is_label) {
            if (VEC_LAST(function->blocks).first != function->instructions.count)
                begin_block(function, NULL);
            VEC_LAST(function->blocks).label = statement->text;
            g_hash_table_insert(labels, (char *)statement->text,
                                GUINT_TO_POINTER(function->blocks.count - 1));
            continue;
        }
        if (!instruction_decode(statement, function->features, function->strings,
                                &function->instructions, error))
            return false;
        uint32_t flags = VEC_LAST(function->instructions).row->flags;
        if (flags & BRANCHES && !statement->target)
            return fail_with(error, ERROR_UNSUPPORTED, "a branch by a number at line %u",
                             statement->line);
        VEC_LAST(function->blocks).target = statement->target;
        if (flags & (BRANCHES | NEVER_FALLS))
            begin_block(function, NULL);
    }
    begin_block(function, NULL);
    return true;
}

static void connect(GcnFunction *function, GHashTable *labels) {
    function->graph = graph_new(function->blocks.count);
    for (uint32_t node = 0; node + 1 < function->blocks.count; node++) {
        const CodeBlock *block = &function->blocks.at[node];
        const Instruction *last =
            block->end > block->first ? &function->instructions.at[block->end - 1] : NULL;
        if (block->target)
            graph_add_edge(function->graph, node,
                           GPOINTER_TO_UINT(g_hash_table_lookup(labels, block->target)));
        if (!last || !(last->row->flags & NEVER_FALLS))
            graph_add_edge(function->graph, node, node + 1);
    }
    function->order = graph_reverse_postorder(function->graph);
    for (uint32_t i = 0; i < function->order.count; i++)
        function->blocks.at[function->order.at[i]].position = i;
}

static Convention guess_convention(const GcnFunction *function) {
    if (function->listing->descriptor)
        return CONVENTION_KERNEL;
    VEC_EACH (instruction, function->instructions)
        if (!strcmp(instruction->mnemonic, "s_setpc_b64"))
            return CONVENTION_FUNCTION;
    return CONVENTION_SHADER;
}

GcnFunction *gcn_function_read(const Assembly *assembly, const char *name, LLVMValueRef source,
                               GError **error) {
    // As in llc, the function's own word counts before that of the command line.
    const char *cpu = source ? string_attribute(source, "target-cpu") : NULL;
    cpu = cpu && g_str_has_prefix(cpu, "gfx") ? cpu : assembly->cpu;
    g_autoptr(GcnFunction) function = g_new0(GcnFunction, 1);
    *function = (GcnFunction){.assembly = assembly,
                              .listing = assembly_listing(assembly, name),
                              .features = gcn_target_features(cpu),
                              .has_source = source,
                              .strings = g_string_chunk_new(4096)};
    if (!function->listing) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: no function '%s'", assembly->name, name);
        return NULL;
    }
    if (!function->features) {
        fail_with(error, ERROR_UNSUPPORTED, "processor %s (gfx9 to gfx12 have a model)", cpu);
        return NULL;
    }
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    if (!decode(function, labels, error))
        return NULL;
    connect(function, labels);
    if (!source)
        function->signature = signature_default(guess_convention(function));
    else if (!signature_read(source, &function->signature, error))
        return NULL;
    return g_steal_pointer(&function);
}

void gcn_function_free(GcnFunction *function) {
    if (!function)
        return;
    signature_clear(&function->signature);
    g_string_chunk_free(function->strings);
    VEC_FREE(function->instructions);
    VEC_FREE(function->blocks);
    VEC_FREE(function->order);
    graph_free(function->graph);
    g_free(function);
}
