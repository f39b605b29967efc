// Decodes a function's statements, and builds its control-flow graph.
#include "core/gcn/read/function.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/read/code.h"
#include "core/gcn/read/references.h"
#include "core/support/error.h"

#include <string.h>

// AMDGPUUsage, "Preloaded Kernel Arguments": firmware that preloads them skips this much code.
enum { PRELOAD_HEADER_BYTES = 256 };

// What the instructions alone do not say about the blocks. Indices are those of instructions.
typedef struct {
    GHashTable *labels;        // to the index, plus one
    VEC(const char *) names;   // by index: its label, or NULL
    VEC(const char *) targets; // by index: the label that it branches to, or NULL
} Labels;

static void labels_clear(Labels *labels) {
    g_clear_pointer(&labels->labels, g_hash_table_unref);
    VEC_FREE(labels->names);
    VEC_FREE(labels->targets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labels, labels_clear)

static bool decode(MachineFunction *function, const StatementVec *statements, Labels *labels,
                   GError **error) {
    labels_clear(labels);
    labels->labels = g_hash_table_new(g_str_hash, g_str_equal);
    function->instructions.count = 0;
    const char *name = function->name;
    VEC_EACH (statement, *statements) {
        if (statement->is_label) {
            name = statement->text;
            g_hash_table_insert(labels->labels, (char *)name,
                                GUINT_TO_POINTER(function->instructions.count + 1));
            continue;
        }
        if (!statement->size && g_str_has_prefix(statement->text, ".p2align"))
            continue;
        Instruction place = {.text = statement->text,
                             .refusal = statement->refusal,
                             .address = statement->address,
                             .line = statement->line,
                             .size = statement->size};
        char *code = g_string_chunk_insert(function->strings,
                                           statement->code ? statement->code : statement->text);
        if (!instruction_decode(code, &place, &function->instructions))
            return fail_with(error, ERROR_UNSUPPORTED, "too many operands in %s at line %u",
                             statement->text, statement->line);
        while (labels->names.count < function->instructions.count) {
            VEC_PUSH(labels->names, g_steal_pointer(&name));
            VEC_PUSH(labels->targets, statement->target);
        }
    }
    VEC_PUSH(labels->names, name);
    return true;
}

// The index of the instruction at that address, or their count for the end; else NO_NODE.
static uint32_t index_at(const InstructionVec *instructions, uint64_t address) {
    uint32_t low = 0, high = instructions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (instructions->at[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < instructions->count)
        return instructions->at[low].address == address ? low : NO_NODE;
    return low && VEC_LAST(*instructions).address + VEC_LAST(*instructions).size == address
               ? low
               : NO_NODE;
}

// Where instruction `index` may jump to, or NO_NODE. A branch to no instruction loses its opcode.
static uint32_t find_target(MachineFunction *function, const Labels *labels, uint32_t index) {
    Instruction *instruction = &function->instructions.at[index];
    uint64_t address;
    if (reference_far_target(&function->instructions, index, &address))
        return index_at(&function->instructions, address);
    if (!(instruction->opcode->traits & BRANCHES))
        return NO_NODE;
    if (labels->targets.at[index])
        return GPOINTER_TO_UINT(g_hash_table_lookup(labels->labels, labels->targets.at[index])) - 1;
    const Operand *distance = &instruction->operands[MAX(instruction->operand_count, 1) - 1];
    address = instruction->address + instruction->size + 4 * (int64_t)(int16_t)distance->integer;
    uint32_t target = instruction->size && distance->kind == OPERAND_INTEGER
                          ? index_at(&function->instructions, address)
                          : NO_NODE;
    if (target == NO_NODE)
        instruction->opcode = opcode_named("stray branch");
    return target;
}

// Returns the block that starts at each index, or 0. The caller frees it.
static uint32_t *cut_blocks(MachineFunction *function, const char *const *labels,
                            const uint32_t *targets, uint32_t entry) {
    uint32_t count = function->instructions.count, *starts = g_new0(uint32_t, count + 1);
    starts[0] = starts[entry] = starts[count] = true;
    for (uint32_t i = 0; i < count; i++) {
        starts[i] |= labels[i] != NULL;
        starts[i + 1] |=
            (function->instructions.at[i].opcode->traits & (BRANCHES | NEVER_FALLS | CALLS)) != 0;
        if (targets[i] != NO_NODE)
            starts[targets[i]] = true;
    }
    VEC_PUSH(function->blocks, (CodeBlock){.position = NO_NODE});
    for (uint32_t i = 0; i <= count; i++) {
        if (!starts[i])
            continue;
        VEC_LAST(function->blocks).end = i;
        starts[i] = function->blocks.count;
        VEC_PUSH(function->blocks, (CodeBlock){labels[i], i, i, .position = NO_NODE});
    }
    return starts;
}

void machine_function_order_blocks(MachineFunction *function) {
    VEC_FREE(function->order);
    function->order = graph_reverse_postorder(function->graph);
    for (uint32_t i = 0; i < function->order.count; i++)
        function->blocks.at[function->order.at[i]].position = i;
}

void machine_function_connect(MachineFunction *function, const char *const *labels,
                              const uint32_t *targets, uint32_t entry) {
    g_autofree uint32_t *starts = cut_blocks(function, labels, targets, entry);
    function->graph = graph_new(function->blocks.count);
    graph_add_edge(function->graph, 0, starts[entry]);
    for (uint32_t node = 1; node + 1 < function->blocks.count; node++) {
        CodeBlock *block = &function->blocks.at[node];
        uint32_t target = targets[block->end - 1];
        uint32_t traits = function->instructions.at[block->end - 1].opcode->traits;
        if (target != NO_NODE && !(traits & BRANCHES))
            block->exit = LEAVES_FAR;
        if (target != NO_NODE)
            graph_add_edge(function->graph, node, starts[target]);
        if (!(traits & NEVER_FALLS))
            graph_add_edge(function->graph, node, node + 1);
    }
    machine_function_order_blocks(function);
}

static void connect(MachineFunction *function, const Labels *labels, uint32_t entry) {
    g_autofree uint32_t *targets = g_new(uint32_t, function->instructions.count + 1);
    for (uint32_t i = 0; i < function->instructions.count; i++)
        targets[i] = find_target(function, labels, i);
    machine_function_connect(function, labels->names.at, targets, entry);
}

static bool find_entry(MachineFunction *function, const FunctionRequest *request, uint32_t *entry,
                       GError **error) {
    Settings *settings = &function->descriptor.settings;
    *entry = 0;
    if (settings->preload_length <= 0 || !function->object || !function->instructions.count)
        return true;
    // Before llc 20, the header does not load the arguments, and so needs such firmware.
    const Instruction *first = &function->instructions.at[0];
    bool header_loads = false;
    VEC_EACH (instruction, function->instructions)
        header_loads |= instruction->address - first->address < PRELOAD_HEADER_BYTES &&
                        instruction->opcode->unit == UNIT_SMEM;
    if (request->without_preloading && header_loads) {
        settings->preload_length = 0;
        return true;
    }
    *entry = index_at(&function->instructions, first->address + PRELOAD_HEADER_BYTES);
    return *entry != NO_NODE || fail_with(error, ERROR_UNSUPPORTED,
                                          "preloaded arguments, with no instruction after %d bytes",
                                          PRELOAD_HEADER_BYTES);
}

static unsigned declared_wave_size(const MachineFunction *function) {
    int64_t is_wave32 = function->descriptor.settings.is_wave32;
    return function->features & GFX9 || !is_wave32 ? 64 : is_wave32 == UNSAID ? 0 : 32;
}

// Bytes show it only where the scalar unit handles a mask.
static unsigned shown_wave_size(const MachineFunction *function, bool by_scalar_unit) {
    VEC_EACH (instruction, function->instructions) {
        unsigned size = instruction_wave_size(instruction);
        if (size && (!by_scalar_unit || instruction->opcode->unit == UNIT_SALU ||
                     instruction->issues_with_next))
            return size;
    }
    return 0;
}

// The disassembler also prints some inline constants as numbers that look like literals.
static bool has_literal(const Instruction *instruction) {
    const char *name = instruction->opcode->name;
    if (strstr(name, "mk_") || strstr(name, "ak_"))
        return true;
    return instruction->encoding == ENCODING_PLAIN &&
           instruction->size == (g_str_has_suffix(instruction->mnemonic, "_e32") ? 8 : 12);
}

static bool uses_constant_bus(const Instruction *instruction, const Operand *source) {
    if (source->kind == OPERAND_WORD)
        return g_str_has_prefix(source->text, "src_") && !strstr(source->text, "lds_direct");
    // m0 selects v_writelane's lane by a path of its own.
    return source->kind == OPERAND_REGISTER && location_is_scalar(source->location) &&
           !(instruction->opcode->traits & ONCE_A_WAVE && source->location == LOCATION_M0);
}

// Of an instruction, or of both halves of a dual issue. What is read twice counts once.
static unsigned count_scalar_sources(const Instruction *first) {
    static const Operand vcc = {OPERAND_REGISTER, "vcc", .location = LOCATION_VCC};
    const Operand *sources[2 * (MAX_OPERANDS + 1)];
    unsigned named = 0, count = has_literal(first);
    for (const Instruction *half = first; half <= first + first->issues_with_next; half++) {
        for (unsigned i = half->output_count; i < half->operand_count; i++)
            if (uses_constant_bus(half, &half->operands[i]))
                sources[named++] = &half->operands[i];
        if (half->opcode->traits & READS_VCC || !strcmp(half->mnemonic, "v_dual_cndmask_b32"))
            sources[named++] = &vcc;
    }
    for (unsigned i = 0; i < named; i++) {
        bool is_new = true;
        for (unsigned j = 0; j < i; j++)
            is_new &= sources[j]->kind != sources[i]->kind ||
                      sources[j]->location != sources[i]->location;
        count += is_new;
    }
    return count;
}

// The VGPR that one half of a dual issue reads as its source 0, 1 or 2; or NULL.
static const Operand *vgpr_at_port(const Instruction *half, unsigned port) {
    unsigned index = port == 2 && half->opcode->traits & READS_OUTPUT ? 0 : port + 1;
    const Operand *operand = &half->operands[index];
    return index < half->operand_count && operand->kind == OPERAND_REGISTER &&
                   !location_is_scalar(operand->location)
               ? operand
               : NULL;
}

// Each source has one port to each of four banks, and source 2 to each of two. gfx12 takes the
// second of two moves through source 2.
static bool has_bank_conflict(const Instruction *first, uint32_t features) {
    const Instruction *second = first + 1;
    if (features & GFX12 && first->opcode == second->opcode &&
        !strcmp(first->opcode->name, "v_mov_b32"))
        return false;
    for (unsigned port = 0; port < 3; port++) {
        const Operand *x = vgpr_at_port(first, port), *y = vgpr_at_port(second, port);
        if (x && y && x->location != y->location &&
            (x->location - y->location) % (port == 2 ? 2 : 4) == 0)
            return true;
    }
    return false;
}

// The assembler refuses such text, but is not asked about raw bytes, nor when llc writes an object.
static void check_sources(MachineFunction *function) {
    VEC_EACH (instruction, function->instructions) {
        const Opcode *opcode = instruction->opcode;
        if (opcode->unit != UNIT_VALU || instruction->refusal)
            continue;
        unsigned count = count_scalar_sources(instruction);
        if (count > 2 || (count == 2 && (function->features & GFX9 ||
                                         opcode_name_matches("v_*sh*rev_?64", opcode->name))))
            instruction->refusal = "more scalar sources than the constant bus carries";
        else if (instruction->issues_with_next &&
                 has_bank_conflict(instruction, function->features))
            instruction->refusal = "the halves of a dual issue read one VGPR bank";
    }
}

// On gfx12 both halves may read the same VGPR, which only a newer LLVM's assembler knows.
static void allow_shared_sources(MachineFunction *function) {
    VEC_EACH (instruction, function->instructions)
        if (function->features & GFX12 && instruction->issues_with_next && instruction->refusal &&
            strstr(instruction->refusal, "different VGPR banks") &&
            !has_bank_conflict(instruction, function->features))
            instruction[0].refusal = instruction[1].refusal = NULL;
}

static bool has_raw_bytes(const Listing *listing) {
    VEC_EACH (statement, listing->statements)
        if (*statement->text == '.' && !statement->is_label &&
            !g_str_has_prefix(statement->text, ".p2align"))
            return true;
    return false;
}

static bool read_text(MachineFunction *function, const Assembly *assembly, const Listing *listing,
                      const FunctionRequest *request, Labels *labels, GError **error) {
    if (!decode(function, &listing->statements, labels, error))
        return false;
    unsigned size = declared_wave_size(function);
    size = size ? size : shown_wave_size(function, false);
    function->wave_size = size ? size : request->wave_size;
    if (request->as_written)
        return true;
    Code code;
    bool good = code_of_text(assembly, listing, function->target.cpu,
                             function->wave_size ? function->wave_size : 32, function->strings,
                             &code, error);
    function->object = code.object;
    function->unassembled = code.failure;
    if (good && code.object) {
        good = decode(function, &code.statements, labels, error);
        if (good && has_raw_bytes(listing))
            check_sources(function);
        if (good)
            allow_shared_sources(function);
        // Raw bytes in the text may hold the only lane masks.
        function->guesses_wave_size =
            !function->wave_size && has_raw_bytes(listing) && shown_wave_size(function, false);
        if (function->wave_size || function->guesses_wave_size)
            function->wave_size = code.wave_size;
        if (!object_describe(code.object, function->name, &function->descriptor))
            function->unassembled = "malformed arguments in the metadata";
    }
    VEC_FREE(code.statements);
    return good;
}

// Functions are called by the kernels beside them, in waves of the same size.
static unsigned wave_size_of_kernels(const CodeObject *object) {
    const json_t *kernel = json_array_get(json_object_get(object->metadata, "amdhsa.kernels"), 0);
    json_int_t size = json_integer_value(json_object_get(kernel, ".wavefront_size"));
    return size == 32 || size == 64 ? size : 0;
}

static bool read_bytes(MachineFunction *function, const Listing *listing, unsigned wave_size,
                       Labels *labels, GError **error) {
    Code code;
    bool good = code_of_object(listing, wave_size, function->strings, &code, error) &&
                decode(function, &code.statements, labels, error);
    VEC_FREE(code.statements);
    return good;
}

static bool read_object(MachineFunction *function, const Listing *listing,
                        const FunctionRequest *request, Labels *labels, GError **error) {
    function->object = listing->object;
    function->file_ps_inputs = object_ps_inputs(listing->object);
    object_describe(listing->object, function->name, &function->descriptor);
    unsigned size = declared_wave_size(function);
    if (!read_bytes(function, listing, size ? size : 32, labels, error))
        return false;
    if (!size) {
        size = shown_wave_size(function, true);
        size = size                 ? size
               : request->wave_size ? request->wave_size
                                    : wave_size_of_kernels(listing->object);
        if (size == 64 && !read_bytes(function, listing, size, labels, error))
            return false;
    }
    function->guesses_wave_size = !size && shown_wave_size(function, false);
    function->wave_size = function->guesses_wave_size ? 32 : size;
    references_find_symbols(function);
    check_sources(function);
    return true;
}

// The linker keeps the static functions of all its inputs, under their own names.
static bool is_shadowing(const Listing *listing) {
    if (listing->object)
        VEC_EACH (symbol, listing->object->elf.symbols)
            if (symbol->type == STT_FUNC && symbol->address != listing->symbol->address &&
                !strcmp(symbol->name, listing->name))
                return true;
    return false;
}

MachineFunction *machine_function_read(const Assembly *assembly, const FunctionRequest *request,
                                       GError **error) {
    const Listing *listing = assembly_listing(assembly, request->name);
    if (!listing) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: no function '%s'", assembly->name,
                  request->name);
        return NULL;
    }
    bool has_namesake = listing->namesake;
    for (const Listing *other = listing; other; other = other->namesake)
        if (request->home && other->object == request->home)
            listing = other;
    g_autoptr(MachineFunction) function = g_new(MachineFunction, 1);
    *function =
        (MachineFunction){listing->name,
                          listing->object ? listing->object->target : assembly->target,
                          .descriptor = {listing->descriptor, .settings = listing->settings},
                          .is_alone = assembly->listings->len == 1,
                          .file_ps_inputs = assembly->ps_inputs,
                          .layout_doubt = assembly->layout_doubt,
                          .has_namesake = has_namesake || is_shadowing(listing),
                          .strings = g_string_chunk_new(4096)};
    // As in llc, the function's own word counts before that of the command line.
    if (!listing->object && request->cpu)
        function->target.cpu = g_string_chunk_insert(function->strings, request->cpu);
    const char *cpu = function->target.cpu;
    if (!cpu || !(function->features = gcn_target_features(cpu))) {
        fail_with(error, ERROR_UNSUPPORTED, "processor %s (gfx9 to gfx12 have a model)",
                  cpu ? cpu : "of this code object");
        return NULL;
    }
    if (listing->mir)
        return assembly->translate(assembly, listing->mir, request->wave_size, function, error)
                   ? g_steal_pointer(&function)
                   : NULL;
    g_auto(Labels) labels = {0};
    uint32_t entry;
    if (!(listing->object ? read_object(function, listing, request, &labels, error)
                          : read_text(function, assembly, listing, request, &labels, error)) ||
        !find_entry(function, request, &entry, error))
        return NULL;
    if (listing->is_misaligned)
        function->descriptor.flaw = "the kernel is misaligned";
    settings_complete(&function->descriptor.settings, &listing->comments);
    connect(function, &labels, entry);
    return g_steal_pointer(&function);
}

void machine_function_free(MachineFunction *function) {
    if (!function)
        return;
    descriptor_clear(&function->descriptor);
    g_string_chunk_free(function->strings);
    VEC_FREE(function->instructions);
    VEC_FREE(function->blocks);
    VEC_FREE(function->order);
    graph_free(function->graph);
    g_clear_pointer(&function->callees, g_ptr_array_unref);
    g_free(function);
}
