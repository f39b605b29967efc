// memcpy, memmove and memset: written out if they are short, else loops over bytes.
#include "core/lower/access.h"

enum { CHUNK = 8, MAX_WRITTEN_OUT = 1024 };

typedef struct {
    Reg done; // variable
    uint32_t head, exit;
} ByteLoop;

// Leaves the builder in the body, and returns how many bytes are done.
static Reg begin_loop(Lowering *l, ByteLoop *loop, Reg count) {
    WaveBuilder *builder = &l->builder;
    *loop = (ByteLoop){wave_variable(builder, 64), wave_new_block(builder, NULL),
                       wave_new_block(builder, NULL)};
    uint32_t body = wave_new_block(builder, NULL);
    wave_assign(builder, loop->done, constant(l, 64, 0));
    wave_jump(builder, loop->head);
    builder->block = loop->head;
    Reg done = unary(l, OP_COPY, loop->done);
    wave_branch(builder, binary(l, OP_ULT, done, count), body, loop->exit);
    builder->block = body;
    return done;
}

static void end_loop(Lowering *l, const ByteLoop *loop, Reg done) {
    wave_assign(&l->builder, loop->done, binary_with(l, OP_ADD, done, 1));
    wave_jump(&l->builder, loop->head);
    l->builder.block = loop->exit;
}

static bool is_short(const Lowering *l, Reg count, unsigned *bytes) {
    Bits value;
    bool known = wave_is_constant(&l->builder, count, &value) && value <= MAX_WRITTEN_OUT;
    *bytes = known ? (unsigned)value : 0;
    return known;
}

static Cells repeat_cells(Lowering *l, Cells byte, unsigned bytes) {
    Cells cells = {0};
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        for (unsigned i = 0; i < bytes && byte.planes[plane]; i++)
            cells.planes[plane] = join(l, byte.planes[plane], cells.planes[plane]);
    return cells;
}

void fill_bytes(Lowering *l, Site site, Reg count, Cells byte) {
    unsigned bytes;
    if (is_short(l, count, &bytes)) {
        for (unsigned at = 0; at < bytes; at += CHUNK) {
            Site part = site_at(l, site, constant(l, 64, at));
            unsigned size = MIN(CHUNK, bytes - at);
            store_cells(l, &part, size, repeat_cells(l, byte, size));
        }
        return;
    }
    ByteLoop loop;
    Reg done = begin_loop(l, &loop, count);
    Site part = site_at(l, site, done);
    store_cells(l, &part, 1, byte);
    end_loop(l, &loop, done);
}

static Cells load_cells(Lowering *l, Site site, Reg offset, unsigned bytes) {
    Cells cells;
    site = site_at(l, site, offset);
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        cells.planes[plane] = load_plane(l, &site, plane, bytes);
    return cells;
}

static void copy_short(Lowering *l, Site to, Site from, unsigned bytes) {
    Cells chunks[MAX_WRITTEN_OUT / CHUNK];
    for (unsigned at = 0; at < bytes; at += CHUNK)
        chunks[at / CHUNK] = load_cells(l, from, constant(l, 64, at), MIN(CHUNK, bytes - at));
    for (unsigned at = 0; at < bytes; at += CHUNK) {
        Site part = site_at(l, to, constant(l, 64, at));
        store_cells(l, &part, MIN(CHUNK, bytes - at), chunks[at / CHUNK]);
    }
}

static void copy_in_loop(Lowering *l, Site to, Site from, Reg count, Reg backwards) {
    ByteLoop loop;
    Reg done = begin_loop(l, &loop, count);
    Reg offset = pick(l, backwards, binary(l, OP_ADD, count, invert(l, done)), done);
    Cells cells = load_cells(l, from, offset, 1);
    Site part = site_at(l, to, offset);
    store_cells(l, &part, 1, cells);
    end_loop(l, &loop, done);
}

static Reg transfer_length(Lowering *l, const Operation *op) {
    if (!LLVMIsNull(LLVMGetOperand(op->handle, 3)))
        transfer_event(l, op);
    Scalar length =
        value_defined(l, LLVMGetOperand(op->handle, 2), "a poison or undef length").at[0];
    return resize(l, length.value, 64);
}

// With no bytes to move, only the pointer's attributes matter.
static Site transfer_site(Lowering *l, const Operation *op, unsigned index, Reg count) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    Scalar pointer = operand(l, op, index).at[0];
    Reg when = is_nonzero(l, count), is_bad = pointer.poison;
    if (pointer.vague)
        is_bad = either(l, is_bad, differ(l, pointer.value, value_sample(l, handle).at[0].value));
    undefined_if(l, both(l, when, is_bad), "transfer at a poison, undef or misaligned address");
    AccessKind kind = index == 0 ? ACCESS_WRITE : ACCESS_READ;
    Site site = open_site(l, (AccessRequest){handle, pointer, count, 1, kind, when});
    site.when = l->yes;
    return site;
}

static Scalars lower_memset(Lowering *l, const Operation *op) {
    Reg count = transfer_length(l, op);
    Site site = transfer_site(l, op, 0, count);
    Scalar byte = value_as_is(l, LLVMGetOperand(op->handle, 1)).at[0];
    if (attributes_of(l->layout, op->handle, 2).flags & ATTR_NOUNDEF)
        byte = operand(l, op, 1).at[0];
    fill_bytes(l, site, count, (Cells){{stored_sample(l, byte), byte.poison, byte.undef}});
    return (Scalars){0};
}

static Scalars lower_copy(Lowering *l, const Operation *op) {
    bool may_overlap = op->rule->detail;
    Reg count = transfer_length(l, op);
    Site to = transfer_site(l, op, 0, count), from = transfer_site(l, op, 1, count);
    Reg same_object = binary(l, OP_EQ, to.object, from.object);
    Reg ahead = binary(l, OP_SUB, to.address, from.address);
    Reg overwrites = both(l, same_object, binary(l, OP_ULT, ahead, count));
    if (!may_overlap) {
        Reg behind = binary(l, OP_SUB, from.address, to.address);
        Reg overlaps =
            either(l, overwrites, both(l, same_object, binary(l, OP_ULT, behind, count)));
        undefined_if(l, both(l, overlaps, is_nonzero(l, ahead)), "memcpy of overlapping bytes");
    }
    unsigned bytes;
    if (is_short(l, count, &bytes))
        copy_short(l, to, from, bytes);
    else
        copy_in_loop(l, to, from, count, may_overlap ? overwrites : l->no);
    return (Scalars){0};
}

const Rule transfer_rules[] = {
    {.intrinsic = "memset", .whole = lower_memset},
    {.intrinsic = "memset.inline", .whole = lower_memset},
    {.intrinsic = "memcpy", .whole = lower_copy},
    {.intrinsic = "memcpy.inline", .whole = lower_copy},
    {.intrinsic = "memmove", .whole = lower_copy, .detail = true},
    {0},
};
