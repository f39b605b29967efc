// What the calling conventions need to know of an IR function.
#pragma once

#include "core/wave/interface.h"

#include <llvm-c/Core.h>

typedef enum {
    CONVENTION_KERNEL,
    CONVENTION_SHADER,
    CONVENTION_PIXEL, // a shader that is given only the VGPR arguments that it uses
    CONVENTION_FUNCTION,
} Convention;

// The low byte of the MODE register has four fields of two bits, which start here.
enum { MODE_ROUND_32 = 0, MODE_ROUND_16_64 = 2, MODE_DENORMALS_32 = 4, MODE_DENORMALS_16_64 = 6 };
enum { DENORMALS_IN = 1, DENORMALS_OUT = 2, DENORMALS_KEPT = 3 };

typedef enum { EXTEND_ANY, EXTEND_ZERO, EXTEND_SIGN } Extension;

// One scalar of an argument or of the result.
typedef struct {
    WaveType type;
    Extension extension;
    unsigned argument, element;
    unsigned value; // counts the vectors and lone scalars, of which pixel shaders drop whole ones
    bool in_sgpr;   // unless the convention has its own rule
    bool in_high_half; // of the register of the scalar before
    bool is_used;
    bool is_lds_pointer;       // the whole argument is one
    uint64_t bit_offset;       // in a kernel's argument segment, or in a result in memory
    uint64_t argument_offset;  // there, of the whole argument, in bytes
    uint64_t bit_limit;        // there, from which on the runtime does not copy it
    uint64_t referenced_bytes; // of a kernel's byref argument, which lie there in its place
    bool is_copied;            // byval: the stack holds what it points at
    uint32_t copied_bytes, copy_alignment;
} Part;

typedef VEC(Part) PartVec;

typedef struct {
    Convention convention;
    bool is_graphics;       // an amdgpu_gfx function, which has no implicit inputs
    bool is_merged_stage;   // a hull or geometry shader
    bool has_known_callers; // so llc need not have it save registers
    PartVec arguments, results;
    uint32_t result_bytes; // if not 0, the result goes to memory, whose address is passed first
    unsigned argument_count;
    uint64_t argument_bytes, implicit_offset; // of a kernel
    const char *metadata_doubt;               // why a runtime may not place them so, or NULL
    uint64_t unlisted_implicit;               // a bit for each dword that a runtime need not fill
    unsigned group_limit[3];                  // each work-item id is below its limit
    unsigned wave_size;                       // or 0
    unsigned float_mode;                      // the low byte of the MODE register
    bool has_fixed_group;                     // the limits are its very size
    bool names_cpu, has_alloca, has_dynamic_alloca;
    bool has_flat_scratch, lacks_sram_ecc; // by its "target-features"
    bool exposes_lds_address;              // as a number, or by storing it
    bool exposes_copy_address;             // that of a byval argument
    uint32_t git_pointer_high;             // PAL's, or 0
    bool writes_lanes;                     // the IR itself may write an inactive lane
    bool reads_constants;                  // it may load what nobody writes during the launch
    bool needs_flat;                       // a function's flat pointer may lead to LDS or scratch
    bool offsets_globals;                  // by a constant
    bool ieee_mode, clamps_nan;
    uint32_t forced_ps_inputs; // "InitialPSInputAddr"
    uint32_t reserved_sgprs;   // those of s4 to s15 that carry a function's implicit inputs
} Signature;

// Fails with ERROR_UNSUPPORTED.
bool signature_read(LLVMValueRef function, Signature *signature, GError **error);
// The same for the callee of a call.
bool signature_read_call(LLVMValueRef call, Signature *signature, GError **error);
// For code with no IR: no arguments and no results.
Signature signature_default(Convention convention);
void signature_clear(Signature *signature);
