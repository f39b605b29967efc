// The scalar cache does not see what the vector unit stores, until it is invalidated. The ISA,
// "Scalar Memory Operations". An object that is never read marks the bytes that may be stale: they
// are those that are no longer undef.
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

static WaveAccess marks(unsigned bytes) {
    return (WaveAccess){PLANE_UNDEF, bytes, .any_space = true, .region = STALE_BYTES_REGION};
}

static unsigned marks_object(Machine *m) {
    const char *name = "the bytes that the scalar cache may hold stale";
    const WaveObject *object = wave_add_object(
        m->interface, (WaveObject){name, name, OBJECT_PRIVATE, .sized = true, .alignment = 1});
    if (!object)
        gcn_unsupported(m, "so many local objects");
    return object ? object->id : OBJECT_NONE;
}

// Most code has no scalar load that can follow a store, and then nothing is marked.
static bool needs_marks(Machine *m, bool may_follow) {
    if (may_follow && !m->plan->marks_stale_bytes)
        m->plan->marks_stale_bytes = m->must_restart = true;
    return m->plan->marks_stale_bytes;
}

void scalar_cache_note_store(Machine *m, Reg address, Reg when, unsigned bytes) {
    m->memory->has_stored = true;
    if (needs_marks(m, m->memory->has_cached_load_in_loop))
        wave_store(&m->builder, marks(bytes), constant(m, OBJECT_WIDTH, marks_object(m)), address,
                   when, constant(m, bytes, 0));
}

Reg scalar_cache_load(Machine *m, Reg address, Reg value) {
    if (m->signature->convention == CONVENTION_FUNCTION && m->has_source &&
        !m->signature->reads_constants && !m->memory->has_invalidated)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "a scalar load may miss what the function's caller has stored");
    m->memory->has_cached_load_in_loop |= has_entered_loop(m);
    if (!needs_marks(m, m->memory->has_stored))
        return value;
    unsigned bytes = width_of(m, value) / 8;
    Reg fresh = wave_load(&m->builder, marks(bytes), constant(m, OBJECT_WIDTH, marks_object(m)),
                          address, constant(m, 1, 1));
    Reg stale = garbage(m, "stale byte", 8, true), result = 0;
    for (unsigned i = 0; i < bytes; i++) {
        Reg byte = choose(m, field(m, fresh, i, 1), field(m, value, 8 * i, 8), stale);
        result = i ? join_halves(m, byte, result) : byte;
    }
    return choose(m, with_constant(m, OP_EQ, fresh, bits_ones(bytes)), value, result);
}

void scalar_cache_invalidate(Machine *m) {
    m->memory->has_invalidated |= m->code->blocks.at[m->node].position == 1;
    if (m->plan->marks_stale_bytes)
        wave_forget(&m->builder, marks_object(m));
}
