// Lowers a machine function to a wave program.
#pragma once

#include "core/gcn/abi/launch.h"
#include "core/gcn/lower/marks.h"
#include "core/wave/program.h"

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

// Which NaN arithmetic gives.
typedef enum {
    NANS_OF_HARDWARE, // its first NaN operand, quieted; else the negative quiet NaN
    NANS_OF_LANGREF,  // any that the IR's operation may give, which covers those: for proofs
    NANS_CANONICAL,   // the positive quiet NaN, which is the cheapest: for a first look
} NanModel;

typedef struct {
    GcnLaunch launch;
    NanModel nans;
    GcnTrace *trace; // if not NULL, every write gets a NAMED value, and is described here
    GcnRepairVec repairs;
    const GPtrArray *intrinsic_rows; // see GcnIntrinsics; or NULL
    // It stands in for the source: it promises nothing of unset registers, and is undefined if it
    // stores outside any object.
    bool is_reference;
    // For a proof that one MIR refines another. Memory is not looked into: see abstract.h. What is
    // undefined is a CHOICE_UNDEF, and each block starts with its exec mask as a NAMED value.
    bool for_pair_proof;
} GcnOptions;

// Lower the source first, if there is one: its inputs and globals are looked up in the interface.
// Fails with ERROR_UNSUPPORTED.
WaveProgram *gcn_lower(WaveInterface *interface, const GcnFunction *function,
                       const GcnOptions *options, GError **error);
