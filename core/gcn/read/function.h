// One function of an assembly file, decoded and cut into blocks, and its lowering.
#pragma once

#include "core/cfg/graph.h"
#include "core/gcn/abi/signature.h"
#include "core/gcn/isa/instruction.h"
#include "core/wave/program.h"

typedef struct {
    const char *label;   // or NULL
    const char *target;  // the label that it may branch to, or NULL
    uint32_t first, end; // its instructions
    uint32_t position;   // in `order`, or NO_NODE if it cannot be reached
} CodeBlock;

typedef struct {
    const Assembly *assembly;
    const Listing *listing;
    uint32_t features;
    bool has_source;
    Signature signature;
    GStringChunk *strings;
    InstructionVec instructions;
    // The first block is empty, and so is the last, which lies past the end of the code. A branch's
    // first successor is its label.
    VEC(CodeBlock) blocks;
    Graph *graph;
    IndexVec order; // reverse postorder
} GcnFunction;

// `source` may be NULL. The assembly must outlive the function and its programs.
GcnFunction *gcn_function_read(const Assembly *assembly, const char *name, LLVMValueRef source,
                               GError **error);
void gcn_function_free(GcnFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GcnFunction, gcn_function_free)

// Where an ordinary function gets its inreg arguments. That changed in llc 18 and again later.
typedef enum { INREG_AFTER_IMPLICIT, INREG_IN_FIRST_SGPRS, INREG_IGNORED } InregRule;

enum { PS_INPUT_COUNT = 16, SCRATCH_DESCRIPTOR_SGPRS = 0xf };

// How the code expects to be started.
typedef struct {
    unsigned wave_size;
    uint32_t ps_inputs; // which of a pixel shader's first VGPR arguments it is given
    InregRule inreg;
    // Of a kernel with no descriptor: where the address of its arguments is, and the bytes from
    // there to the first.
    Location kernarg_sgpr;
    uint32_t kernarg_header;
} GcnLaunch;

typedef VEC(GcnLaunch) GcnLaunchVec;

// Those that fit the text, the likeliest first; one if it says enough. `wave_size` is the user's
// word, or 0. The caller frees the vector.
GcnLaunchVec gcn_launches(const GcnFunction *function, unsigned wave_size);

// What a NAMED value of a traced program stands for. A store has an address, and then its data.
typedef enum { WRITE_REGISTER, WRITE_ADDRESS, WRITE_MEMORY, WRITE_RESULT } GcnWriteKind;

typedef struct {
    GcnWriteKind kind;
    Location location;   // or the index of the result
    unsigned count;      // of dwords; 0 for an origin that has no NAMED value
    bool is_scalar_unit; // the instruction acts once for the wave, and ignores exec
    IndexVec reads;      // locations
    IndexVec mask_reads; // those of them of which each lane reads only its own bit
} GcnWrite;

typedef VEC(GcnWrite) GcnTrace; // by origin

void gcn_trace_clear(GcnTrace *trace);

// An experiment: at `line`, each lane reads the value that the SGPR had when the lane was last
// active at a write to it. A scalar instruction reads that of `lane`.
typedef struct {
    uint32_t line;
    Location location;
    unsigned lane;
} GcnRepair;

typedef VEC(GcnRepair) GcnRepairVec;

typedef struct {
    GcnLaunch launch;
    GcnTrace *trace; // if not NULL, every write gets a NAMED value, and is described here
    GcnRepairVec repairs;
} GcnOptions;

// Lower the source first, if there is one: its inputs and globals are looked up in the interface.
// Fails with ERROR_UNSUPPORTED.
WaveProgram *gcn_lower(WaveInterface *interface, const GcnFunction *function,
                       const GcnOptions *options, GError **error);
