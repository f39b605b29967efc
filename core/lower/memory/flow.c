#include "core/lower/memory/flow.h"

CountedLoop begin_loop(Lowering *l, Reg count) {
    WaveBuilder *builder = &l->builder;
    CountedLoop loop = {.counter = wave_variable(builder, 64),
                        .head = wave_new_block(builder, NULL)};
    wave_assign(builder, loop.counter, constant(l, 64, 0));
    wave_jump(builder, loop.head);
    builder->block = loop.head;
    builder->program->blocks.at[loop.head].is_counted = true;
    loop.done = unary(l, OP_COPY, loop.counter);
    loop.exit = begin_if(l, binary(l, OP_ULT, loop.done, count));
    return loop;
}

void end_loop(Lowering *l, const CountedLoop *loop) {
    wave_assign(&l->builder, loop->counter, binary_with(l, OP_ADD, loop->done, 1));
    wave_jump(&l->builder, loop->head);
    l->builder.block = loop->exit;
}

uint32_t begin_if(Lowering *l, Reg condition) {
    uint32_t body = wave_new_block(&l->builder, NULL), after = wave_new_block(&l->builder, NULL);
    wave_branch(&l->builder, condition, body, after);
    l->builder.block = body;
    return after;
}

void end_if(Lowering *l, uint32_t after) {
    wave_jump(&l->builder, after);
    l->builder.block = after;
}
