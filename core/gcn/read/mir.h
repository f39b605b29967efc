// Reads the machine IR that `llc -stop-after` prints, as far as registers, blocks and operands go,
// and writes it back. Text that no edit touched comes back byte for byte.
#pragma once

#include "core/cfg/graph.h"

#include <stdbool.h>

typedef struct MirInstruction MirInstruction;

typedef struct {
    char *name;                 // "%4"
    char *class_name;           // "sreg_32", or NULL
    char *type;                 // GlobalISel's, such as "<2 x s32>"; or NULL
    MirInstruction *definition; // the last one, or NULL
} MirRegister;

typedef struct {
    char *text;       // as written, with its flags
    MirRegister *reg; // NULL unless it is a virtual register
    uint32_t block;   // the node that it names, or NO_NODE
    bool is_definition, is_undef;
} MirOperand;

struct MirInstruction {
    char *opcode;
    VEC(MirOperand) operands; // those before the "=" come first
    uint32_t block;
    unsigned line; // from 1
    char **source; // that line in the module's text
};

typedef struct {
    char *name;        // "%bb.2"
    unsigned line;     // of its label
    IndexVec live_ins; // the lines that list them
    VEC(MirInstruction *) instructions;
} MirBlock;

typedef struct MirFunction {
    char *name;
    VEC(MirBlock) blocks;  // in written order; none for a function without a body
    Graph *graph;          // NULL if the file lacks the function
    GHashTable *registers; // by name
    bool is_ssa;
    uint32_t first, end; // its document, as indices of the module's lines
} MirFunction;

typedef struct MirModule {
    GStrv lines;
    uint32_t first_ir, end_ir; // the embedded IR, likewise
    char *cpu;                 // that the embedded IR names, or NULL
    VEC(MirFunction *) functions;
} MirModule;

// Whether the text looks like MIR, and not like IR or assembly.
bool mir_detect(const char *text, size_t size);
// Fails with ERROR_BAD_INPUT, as "name:line:col: error: ...", if it is malformed or cut off.
MirModule *mir_parse(const char *text, size_t size, const char *name, GError **error);
void mir_free(MirModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MirModule, mir_free)

// Rewrites the constructs that llc prints but rejects. The caller frees the text.
char *mir_text_for_llc(const MirModule *module);

// Makes a use read what another one does, and drops that register's `killed` flags.
void mir_copy_operand(MirFunction *function, MirInstruction *user, unsigned to, unsigned from);
