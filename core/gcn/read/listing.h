// What the readers keep of a file: each function's statements, and what is declared about it.
#pragma once

#include "core/gcn/read/function.h"
#include "core/gcn/read/mir.h"

typedef struct {
    const char *text; // as the user knows it; without its comment, or a label's colon
    uint32_t line, column;
    bool is_label;
    const char *target; // of a branch: a label of the function, or NULL if it gives a distance

    // Once it is read from bytes.
    const char *code;    // what they say; NULL where only the text can
    const char *refusal; // why the assembler cannot encode the text, or NULL
    uint64_t address;
    uint32_t size;
} Statement;

typedef VEC(Statement) StatementVec;

typedef struct Listing {
    const char *name;
    DescriptorKind descriptor;
    Settings settings;

    // Of text.
    const char *spelling; // of its label
    StatementVec statements;
    Settings comments;  // llc's, which count only where nothing else is said
    bool is_misaligned; // for a kernel, by the lines before it
    uint32_t index;     // among the file's

    // Of a binary file.
    const CodeObject *object;
    const ElfSymbol *symbol;
    struct Listing *namesake; // the next function of that name, from another source file

    const MirFunction *mir;
} Listing;

// A line of text that is no code. The assembler gets a whole group or none of it.
typedef struct {
    const char *text;          // as it stands, up to its newline
    uint32_t line, group;      // the group is the line at which it starts
    const char *private_label; // that it defines, or NULL
} DataLine;

struct Assembly {
    char *name;
    TargetId target;
    int64_t ps_inputs; // PAL's SPI_PS_INPUT_ADDR, which is the union over all functions; or UNSAID
    GStringChunk *strings;
    GPtrArray *listings;
    GHashTable *by_name;
    GPtrArray *objects; // of a binary file
    const Assembly *reference;

    // Of text.
    VEC(DataLine) data_lines;
    GPtrArray *assembled;     // a cache: see assemble.h
    const char *layout_doubt; // why laying it out anew may change its meaning, or NULL
    bool is_only_text;

    // Of MIR, whose opcodes only core/gcn/mir knows.
    MirModule *mir;
    bool (*translate)(const Assembly *assembly, const MirFunction *mir, unsigned wave_size,
                      MachineFunction *function, GError **error);
};

// One with no functions. `cpu` may be NULL.
Assembly *assembly_new(const char *name, const char *cpu);

// By its name in the IR. NULL if there is none.
static inline Listing *assembly_listing(const Assembly *assembly, const char *function) {
    // LLVM's mark for a name that must not be mangled.
    return g_hash_table_lookup(assembly->by_name, function + (*function == '\1'));
}

static inline Listing *listing_new(const char *name) {
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){name, .settings = settings_unsaid(), .comments = settings_unsaid()};
    return listing;
}
