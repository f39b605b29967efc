// One lowering of machine code: what it is given, where it has got to, and how it fails. Each part
// of its state has a header of its own.
//
// Registers become SSA values, so constants such as the kernel-argument pointer and the stack
// pointer fold across blocks. After a failure every function still returns a value of the right
// width, and the lowering stops at the end of the instruction.
#pragma once

#include "core/gcn/lower/lower.h"
#include "core/gcn/lower/table.h"
#include "core/wave/builder.h"

// That a loop leaves a location alone.
typedef struct {
    uint32_t header;
    Location location;
} Assumption;

// What earlier attempts at the lowering have learnt.
typedef struct {
    VEC(Assumption) broken_assumptions;
    bool stack_in_memory;   // otherwise its dwords are locations
    bool kernarg_in_memory; // otherwise it is read at constant offsets only
    bool marks_stale_bytes; // see scalar_cache.c
} Plan;

struct Machine {
    WaveBuilder builder;
    WaveInterface *interface;
    const GcnFunction *function;
    const MachineFunction *code;
    const Signature *signature;
    const Settings *settings;
    bool has_source;
    const GcnOptions *options;
    uint32_t features;
    unsigned wave_size;
    Plan *plan;
    bool must_restart;
    GError *error;

    uint32_t node;
    const Instruction *instruction; // NULL at the entry, and past the end
    const Row *row;
    Reg lane_id, launched, entry_exec;

    struct Locations *locations;     // state.c's own
    struct Provenances *provenances; // masks.c's own
    struct Issue *issue;             // operands.h
    struct MemoryState *memory;      // segments.h
    struct Boundary *boundary;       // boundary.h
};

// These make and free the parts. The builder must have begun.
void machine_begin(Machine *m);
void machine_clear(Machine *m);

// What follows comes from this instruction.
void begin_instruction(Machine *m, const Instruction *instruction);
// Ends the lowering with ERROR_UNSUPPORTED, adding the instruction and its line.
void gcn_unsupported(Machine *m, const char *format, ...) G_GNUC_PRINTF(2, 3);
void fault_if(Machine *m, Reg condition, const char *format, ...) G_GNUC_PRINTF(3, 4);
// No machine gives inputs for which the condition holds in any lane.
void exclude_if(Machine *m, Reg condition, const char *reason);
// The model ends where the condition holds in any lane.
void unsure_if(Machine *m, Reg condition, const char *reason);
// Whether the IR calls an intrinsic of the row's family. Then what is open about the meaning is the
// same on both sides.
bool is_shared_with_source(const Machine *m, const Row *row);
// Whether it acts once for the wave, and ignores exec.
bool is_scalar_unit(const Instruction *instruction);
// Gives the value a NAMED primitive, when tracing.
void trace_write(Machine *m, GcnWriteKind kind, Location location, Reg value);
