#include "validator/launch/recipe.h"

#include "core/wave/floats.h"
#include "validator/witness.h"

#include <math.h>
#include <string.h>

// A buffer reaches so far below its pointer, for stencils, and so far in all.
static const uint64_t buffer_margin = UINT64_C(1) << 24, buffer_bytes = UINT64_C(1) << 30;
enum { BUFFER_STRIDE_BITS = 34, LDS_BUFFER_BYTES = 1 << 15, FIRST_LDS_BUFFER = 1 << 20 };
enum { MOST_BUFFERS = 256, MOST_CONSTANTS = 256 };

static void learn_ids(Needs *needs, const WaveProgram *program) {
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts) {
            if (inst->op != OP_INPUT)
                continue;
            const char *key = needs->interface->inputs.at[inst->imm / PART_COUNT].key;
            if (g_str_has_prefix(key, "workitem.id."))
                needs->reads_item[key[strlen(key) - 1] - 'x'] = true;
            if (g_str_has_prefix(key, "workgroup.id."))
                needs->reads_group[key[strlen(key) - 1] - 'x'] = true;
        }
    needs->reads_offset = wave_find_input(needs->interface, "implicitarg.ptr") >= 0;
}

// A runtime gives each argument in LDS a place of its own.
static bool may_share(const WaveInput *input) {
    return input->type.kind == TYPE_POINTER && input->type.format == SPACE_GLOBAL &&
           !input->is_buffer && input->object == OBJECT_NONE;
}

bool needs_of(Needs *needs, const Prepared *source) {
    const WaveProgram *program = source->program;
    *needs = (Needs){source, .interface = program->interface};
    for (uint32_t index = 0; index < needs->interface->inputs.count; index++) {
        const WaveInput *input = &needs->interface->inputs.at[index];
        WaveType type = source->input_types[index];
        if (input->kind != INPUT_ARGUMENT)
            continue;
        if (input->is_buffer)
            needs->pointers++;
        else if (type.kind == TYPE_FLOAT)
            VEC_PUSH(needs->floats, index);
        else if (type.kind == TYPE_INTEGER)
            VEC_PUSH(needs->integers, index);
        else if (type.format == SPACE_PRIVATE || (type.format == SPACE_GLOBAL && type.width != 64))
            return false;
        needs->pointers += type.kind == TYPE_POINTER;
        if (may_share(input) && needs->sharers.count < MOST_SHARERS)
            VEC_PUSH(needs->sharers, index);
    }
    learn_ids(needs, program);
    VEC_EACH (info, program->registers)
        if (info->constant && info->width > 1 && info->width <= 64 && info->value > 1 &&
            needs->constants.count < MOST_CONSTANTS)
            VEC_PUSH(needs->constants, (uint64_t)bits_signed(info->value, info->width));
    return needs->pointers < MOST_BUFFERS;
}

void needs_clear(Needs *needs) {
    VEC_FREE(needs->integers);
    VEC_FREE(needs->floats);
    VEC_FREE(needs->sharers);
    VEC_FREE(needs->constants);
}

// Its number is in its address.
static unsigned number_of(const Buffer *buffer) {
    return (buffer->base + buffer_bytes) >> BUFFER_STRIDE_BITS;
}

static LaunchArgument add_buffer(const Recipe *recipe, Launch *launch, unsigned number,
                                 const char *name, unsigned object) {
    static const uint64_t displacements[] = {0, (uint64_t)-256, (uint64_t)-1024, 16};
    uint64_t pointer = (uint64_t)number << BUFFER_STRIDE_BITS;
    pointer += displacements[recipe->buffers[number % RECIPE_BUFFERS].place];
    Buffer *buffer = launch_add_buffer(launch, object, name, pointer - buffer_margin, buffer_bytes);
    buffer->margin = buffer_margin;
    return (LaunchArgument){pointer, buffer->object};
}

// Most places hold a pointer to a buffer of their own.
static uint64_t draw_pointer(const Recipe *recipe, Launch *launch, Rng *rng) {
    unsigned number = MOST_BUFFERS + rng_below(rng, MOST_BUFFERS);
    uint64_t pointer = (uint64_t)number << BUFFER_STRIDE_BITS;
    if (launch_object_at(launch, pointer).object)
        return pointer;
    g_autofree char *name = g_strdup_printf("buffer%u", number - MOST_BUFFERS);
    return add_buffer(recipe, launch, number, name, OBJECT_NONE).value;
}

static uint64_t boundary_value(WaveType type, uint64_t which) {
    uint64_t sign = (uint64_t)bits_sign(type.width);
    if (type.kind != TYPE_FLOAT)
        return (uint64_t[]){0, UINT64_MAX, sign, sign - 1, 1, UINT64_MAX, sign, 2}[which % 8];
    uint64_t one = float_from_double(type.format, 1), infinity = float_infinity(type.format);
    return (uint64_t[]){0,   sign,       infinity, sign | infinity, float_nan(type.format),
                        one, sign | one, 1,        infinity - 1,    0}[which % 10];
}

static double draw_real(BufferRecipe style, uint64_t index, Rng *rng) {
    double fraction = ldexp((double)(rng_next(rng) >> 11), -53);
    double sign = rng_percent(rng, 40) ? -1 : 1;
    switch (style.contents) {
    case CONTENTS_SMALL:
        return sign * (1 + rng_below(rng, MIN(style.range, 7)));
    case CONTENTS_POSITIVE:
        return (1 + rng_below(rng, 32)) / 8.0;
    case CONTENTS_ORDINARY:
        return sign * ldexp(1 + fraction, (int)rng_below(rng, 5) - 3);
    case CONTENTS_FRACTIONS:
        return fraction;
    default:
        return (double)(int64_t)index / 4;
    }
}

static uint64_t draw_integer(BufferRecipe style, uint64_t index, Rng *rng) {
    switch (style.contents) {
    case CONTENTS_SMALL:
        return rng_below(rng, style.range);
    case CONTENTS_POSITIVE:
        return 1 + rng_below(rng, style.range);
    case CONTENTS_ORDINARY:
        return (uint64_t)rng_below(rng, 2000) - 1000;
    case CONTENTS_FRACTIONS:
        return rng_below(rng, 256);
    default:
        return index * (1 + style.range % 3);
    }
}

static uint64_t draw_element(void *context, Launch *launch, const Buffer *buffer, uint64_t address,
                             WaveType type) {
    const Recipe *recipe = context;
    unsigned number = number_of(buffer);
    BufferRecipe style = recipe->buffers[number % RECIPE_BUFFERS];
    Rng rng = {hash_combine(recipe->shape.seed, address)};
    uint64_t start = buffer->base + buffer->margin;
    uint64_t index = (uint64_t)((int64_t)(address - start) / (type.width / 8));
    if (type.kind == TYPE_POINTER)
        return draw_pointer(recipe, launch, &rng);
    if (style.contents == CONTENTS_PALETTE) {
        PaletteEntry entry = RNG_PICK(&rng, recipe->palette);
        return entry.is_literal ? entry.value : boundary_value(type, entry.value);
    }
    if (style.contents == CONTENTS_WILD)
        return type.kind == TYPE_FLOAT ? sample_value(&(Constants){0}, type, MOOD_MIXED, &rng)
                                       : rng_next(&rng);
    return type.kind == TYPE_FLOAT ? float_from_double(type.format, draw_real(style, index, &rng))
                                   : draw_integer(style, index, &rng);
}

// The earlier argument into whose buffer the input points, or NULL.
static const LaunchArgument *host_of(const Needs *needs, const Recipe *recipe, const Launch *launch,
                                     uint32_t input) {
    uint32_t members = recipe->sharing.members;
    EACH_LANE (guest, members & (members - 1))
        if (needs->sharers.at[guest] == input)
            return &launch->arguments[needs->sharers.at[__builtin_ctz(members)]];
    return NULL;
}

Launch *recipe_launch(const Needs *needs, const Recipe *recipe) {
    Launch *launch = launch_new(needs->interface, recipe->shape);
    launch->filler = draw_element;
    launch->filler_context = (void *)recipe;
    unsigned number = 0;
    for (uint32_t index = 0; index < needs->interface->inputs.count; index++) {
        const WaveInput *input = &needs->interface->inputs.at[index];
        LaunchArgument *argument = &launch->arguments[index];
        if (input->kind != INPUT_ARGUMENT)
            continue;
        if (input->type.kind != TYPE_POINTER && !input->is_buffer) {
            argument->value = (Bits)(int64_t)recipe->scalars[index % RECIPE_SCALARS] &
                              bits_ones(input->type.width);
            continue;
        }
        g_autofree char *name = witness_input_name(input);
        number++;
        if (input->is_buffer) {
            uint64_t base = add_buffer(recipe, launch, number, name, OBJECT_NONE).value;
            argument->value = sample_buffer(base, &(Rng){hash_combine(recipe->shape.seed, index)});
            continue;
        }
        // A struct that is passed by value has its own size, and is in place already.
        const Buffer *own = launch_buffer(launch, input->object);
        if (own && own->named->sized)
            continue;
        if (input->type.format == SPACE_GLOBAL) {
            const LaunchArgument *host = host_of(needs, recipe, launch, index);
            *argument = host ? (LaunchArgument){host->value + recipe->sharing.offset, host->object}
                             : add_buffer(recipe, launch, number, name, input->object);
            continue;
        }
        argument->value = FIRST_LDS_BUFFER + 2 * number * LDS_BUFFER_BYTES;
        argument->object = launch_add_buffer(launch, input->object, name,
                                             LDS_APERTURE + argument->value, LDS_BUFFER_BYTES)
                               ->object;
    }
    return launch;
}
