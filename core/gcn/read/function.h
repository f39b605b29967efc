// The machine function: one function's instructions, blocks and descriptor, whatever file they came
// from. Everything after the readers works on it.
#pragma once

#include "core/cfg/graph.h"
#include "core/gcn/isa/instruction.h"
#include "core/gcn/read/assembly.h"
#include "core/gcn/read/object.h"

// What a block's last instruction does, if it takes an address from registers.
typedef enum {
    LEAVES_PLAINLY,
    LEAVES_FAR,       // for its successor, by a long branch
    LEAVES_TO_CALLEE, // whose copy is its successor; see link.h
    LEAVES_TO_CALLER,
    LEAVES_TOO_DEEP, // by a call that is not followed
    // It is empty, and tests where instruction `first` would jump. It takes its first successor if
    // that is `callee`, or with no callee if it is the return address.
    LEAVES_BY_TEST,
} BlockExit;

typedef struct {
    const char *label;   // or NULL
    uint32_t first, end; // its instructions
    uint32_t position;   // in `order`, or NO_NODE if it cannot be reached
    BlockExit exit;
    const char *callee; // the symbol that it ends by calling, or NULL
    uint32_t call;      // of a return: the instruction that it returns after, or NO_NODE
    bool calls_outside; // its callee, named or not, is not followed but acts by the convention
    bool is_tested;     // a test has shown that it is `callee` that it calls
} CodeBlock;

typedef VEC(CodeBlock) CodeBlockVec;

typedef struct {
    const char *name;
    TargetId target;
    uint32_t features;
    unsigned wave_size; // 0 if nothing says or shows it
    Descriptor descriptor;
    bool is_alone;            // the file has no other function
    int64_t file_ps_inputs;   // PAL's SPI_PS_INPUT_ADDR, the union over all functions; or UNSAID
    const CodeObject *object; // NULL if it stands as it was written
    const char *unassembled;  // why its bytes or its data are not known although asked for, or NULL
    const char *layout_doubt; // why the text may assemble to other code than was read, or NULL
    bool guesses_wave_size;   // which its bytes were read for, and their meaning depends on
    bool is_mir;              // then each call comes with its `callee`
    bool inverts_garbage;     // see mir_invert_garbage()
    int64_t frame_bytes;      // that MIR reserves for its own objects
    const char *frame_layout; // of MIR: the same if those have the same addresses; "" for none
    bool is_bare;             // MIR with no IR, whose inputs are the registers that it reads

    GStringChunk *strings;
    InstructionVec instructions;
    // The first block is empty, and so is the last, which lies past the end of the code. A branch's
    // first successor is its target.
    CodeBlockVec blocks;
    Graph *graph;
    IndexVec order;     // reverse postorder
    GPtrArray *callees; // the functions of which it holds copies, or NULL
    bool recurses, calls_unknown_code;
    bool has_namesake;    // the file has another function that may be the one meant
    bool guesses_symbols; // it names some only by the address that it reaches
    bool has_open_callee; // one that may run past its end
} MachineFunction;

typedef struct {
    const char *name;
    const char *cpu;    // the function's own, as the IR has it; or NULL
    unsigned wave_size; // likewise, or the user's word; or 0
    // Take text at its word. That saves assembling it, but is blind to what cannot be encoded, to
    // data and to the offsets of arguments, so it must not lead to a verdict.
    bool as_written;
    // Start a kernel as firmware does that cannot preload its arguments.
    bool without_preloading;
    const CodeObject *home; // of its caller, whose function of that name is meant; or NULL
} FunctionRequest;

// The assembly must outlive it. Fails with ERROR_BAD_INPUT if there is no such function, and
// else with ERROR_UNSUPPORTED.
MachineFunction *machine_function_read(const Assembly *assembly, const FunctionRequest *request,
                                       GError **error);
// Makes the blocks and the graph. For each instruction, `labels` has its label or NULL, and
// `targets` the one that it may jump to or NO_NODE; `labels` has one more, for the end.
void machine_function_connect(MachineFunction *function, const char *const *labels,
                              const uint32_t *targets, uint32_t entry);
// Sets `order` and the blocks' positions from the graph.
void machine_function_order_blocks(MachineFunction *function);
void machine_function_free(MachineFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineFunction, machine_function_free)

static inline bool block_is_reachable(const CodeBlock *block) {
    return block->position != NO_NODE;
}
