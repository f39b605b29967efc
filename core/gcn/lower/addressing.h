// Where a memory instruction points, and what its variants share.
#pragma once

#include "core/gcn/lower/segments.h"
#include "core/lower/model.h"

// buffers.c

// For the lanes where `when` holds.
Pointer buffer_pointer(Machine *m, const BufferAccess *access, Reg when);
// The offset has 64 bits.
Pointer scalar_buffer_pointer(Machine *m, Reg descriptor, Reg offset, unsigned bytes);

// addressing.c

typedef enum {
    FAMILY_GLOBAL,
    FAMILY_FLAT,
    FAMILY_SCRATCH,
    FAMILY_BUFFER,
    FAMILY_LDS,
    FAMILY_SCALAR,
    FAMILY_SCALAR_BUFFER,
    FAMILY_SCALAR_SCRATCH,
} Family;
enum { FAMILY_SHIFT = 16 }; // its place in a row's `detail`

// The `bytes` that the instruction addresses. It must have that many operands for data and results.
Pointer operand_pointer(Machine *m, Family family, unsigned data_operands, unsigned bytes);
Pointer pointer_plus(Machine *m, Pointer pointer, int64_t bytes);
// For an access whose pointer is not from operand_pointer().
void avoid_lds_erratum(Machine *m, Pointer pointer, unsigned bytes);
// Whether a flat address leads to LDS or scratch.
Reg leads_to_aperture(Machine *m, Reg address);
// The vector caches change no value that one wave sees.
void accept_cache_policy(Machine *m);

// atomics.c

// Around the load and the store of one. `family` is as in wave_order_imm().
void begin_atomic(Machine *m, bool is_scalar, uint8_t family);
void end_atomic(Machine *m);

// transfers.c

void load_to_lds(Machine *m, Family family, unsigned bytes, bool is_signed);
