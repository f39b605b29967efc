// Draws and varies recipes. Sizes start small and alike, and contents ordinary, since that is what
// makes a kernel do its work; boundary values come once a launch works.
#include "core/wave/floats.h"
#include "validator/launch/recipe.h"

#include <string.h>

enum { TRIES = 20, LARGEST_SIZE = 4096, BOUNDARY_VALUES = 40 };

static const uint32_t usual_sizes[] = {16, 64, 4, 256, 32, 8, 1, 100, 2, 128, 3, 1024, 17, 7, 300};

static uint32_t size_from_constants(const Needs *needs, Rng *rng) {
    for (unsigned try = 0; try < TRIES && needs->constants.count; try++) {
        uint64_t value = needs->constants.at[rng_below(rng, needs->constants.count)];
        if (value <= LARGEST_SIZE)
            return value + rng_below(rng, 3) - 1;
    }
    return 1 + rng_below(rng, 40);
}

// Work-items differ only along the axes whose ids the source reads, and the rest would race.
static void shape_group(const Needs *needs, uint32_t *group, uint32_t total, bool is_square,
                        Rng *rng) {
    const WaveGroup *allowed = &needs->interface->group;
    total = CLAMP(total, MAX(allowed->least, 1), allowed->limit);
    group[0] = total;
    group[1] = group[2] = 1;
    for (unsigned axis = 1; axis < 3; axis++) {
        unsigned bits = g_bit_storage(group[0]) - 1;
        unsigned moved = is_square ? bits / (axis + 1) : rng_below(rng, bits + 1);
        if (needs->reads_item[axis] && (group[0] % (1U << moved) == 0 || !allowed->least)) {
            group[axis] = 1U << moved;
            group[0] >>= moved;
        }
    }
    if (allowed->size[0])
        memcpy(group, allowed->size, sizeof allowed->size);
}

static void draw_group(const Needs *needs, Recipe *recipe, Rng *rng) {
    static const uint32_t totals[] = {1,  1,  2,  3,   4,   8,   16,  32,  33,  64,
                                      64, 65, 96, 128, 128, 256, 256, 512, 1024};
    uint32_t total = rng_percent(rng, 15) ? size_from_constants(needs, rng) : RNG_PICK(rng, totals);
    shape_group(needs, recipe->shape.group, total, rng_percent(rng, 50), rng);
}

static void draw_grid(const Needs *needs, Recipe *recipe, Rng *rng) {
    static const uint32_t counts[] = {1, 1, 1, 2, 2, 3};
    bool shares_atomics = needs->source->has_atomics && needs->source->program->is_kernel_code;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t most = needs->interface->group.most_groups[axis];
        uint32_t count =
            needs->reads_group[axis] || (!axis && shares_atomics) ? RNG_PICK(rng, counts) : 1;
        recipe->shape.grid[axis] = most ? MIN(count, most) : count;
    }
}

static uint64_t draw_size(const Needs *needs, const Recipe *recipe, Rng *rng) {
    const LaunchShape *shape = &recipe->shape;
    unsigned axis = rng_below(rng, 2);
    switch (rng_below(rng, 11)) {
    case 0:
    case 1:
    case 2:
        return RNG_PICK(rng, usual_sizes);
    case 3:
        return size_from_constants(needs, rng);
    case 4:
        return (uint64_t)shape->grid[axis] * shape->group[axis] * (1 + rng_below(rng, 3)) -
               rng_below(rng, 3);
    case 5:
        return 16 * (uint64_t)(1 + rng_below(rng, 16));
    case 6:
        return rng_below(rng, 40);
    case 7:
        return rng_below(rng, 2);
    default:
        return rng_below(rng, 6);
    }
}

static uint64_t *scalar_of(Recipe *recipe, uint32_t input) {
    return &recipe->scalars[input % RECIPE_SCALARS];
}

static uint32_t any_of(const IndexVec *inputs, Rng *rng) {
    return inputs->at[rng_below(rng, inputs->count)];
}

static void set_integers(const Needs *needs, Recipe *recipe, uint64_t value) {
    VEC_EACH (index, needs->integers) {
        const WaveInput *input = &needs->interface->inputs.at[*index];
        bool is_outside = input->span && value - input->low >= input->span;
        *scalar_of(recipe, *index) = is_outside ? input->low + value % input->span : value;
    }
}

static void draw_float(const Needs *needs, Recipe *recipe, uint32_t input, Mood mood, Rng *rng) {
    static const double plain[] = {2, 3, 0.5, 1.5, 0.25, 5, 0.75, 4};
    WaveType type = needs->source->input_types[input];
    *scalar_of(recipe, input) = mood == MOOD_TINY
                                    ? float_from_double(type.format, RNG_PICK(rng, plain))
                                    : (uint64_t)sample_value(&needs->constants, type, mood, rng);
}

static BufferRecipe draw_buffer(Contents contents, Rng *rng) {
    static const uint8_t ranges[] = {8, 8, 2, 4, 16, 64, 1};
    return (BufferRecipe){contents, RNG_PICK(rng, ranges),
                          rng_percent(rng, 25) ? rng_below(rng, 4) : 0};
}

static void set_contents(Recipe *recipe, Contents contents, Rng *rng) {
    for (unsigned i = 0; i < RECIPE_BUFFERS; i++)
        recipe->buffers[i] = draw_buffer(contents, rng);
}

static void draw_palette(const Needs *needs, Recipe *recipe, Rng *rng) {
    for (unsigned i = 0; i < PALETTE_SIZE; i++) {
        bool is_literal = needs->constants.count && rng_percent(rng, 15);
        recipe->palette[i] = (PaletteEntry){
            is_literal, is_literal ? needs->constants.at[rng_below(rng, needs->constants.count)]
                                   : rng_below(rng, BOUNDARY_VALUES)};
    }
}

Recipe recipe_draw(const Needs *needs, unsigned number, Rng *rng) {
    static const uint32_t first_groups[] = {256, 64, 128, 1, 256, 1024};
    Recipe recipe = {.shape = {.grid = {1, 1, 1}, .seed = rng_next(rng), .schedule = number % 2}};
    if (number < G_N_ELEMENTS(first_groups)) {
        shape_group(needs, recipe.shape.group, first_groups[number], true, rng);
    } else {
        draw_group(needs, &recipe, rng);
        draw_grid(needs, &recipe, rng);
    }
    set_integers(needs, &recipe, usual_sizes[number % G_N_ELEMENTS(usual_sizes)]);
    if (number >= G_N_ELEMENTS(first_groups)) {
        unsigned share = rng_below(rng, 100);
        bool are_flags = rng_percent(rng, 30);
        VEC_EACH (index, needs->integers)
            if (rng_percent(rng, share))
                *scalar_of(&recipe, *index) =
                    are_flags ? rng_below(rng, 3) : draw_size(needs, &recipe, rng);
    }
    VEC_EACH (index, needs->floats)
        draw_float(needs, &recipe, *index, MOOD_TINY, rng);
    set_contents(&recipe, number % CONTENTS_WILD, rng);
    draw_palette(needs, &recipe, rng);
    return recipe;
}

// One operand may be an argument or a loaded value, or may follow one.
static void aim_at(const Needs *needs, Recipe *recipe, const Comparand *seen, Rng *rng) {
    bool swaps = rng_percent(rng, 50);
    uint64_t have = swaps ? seen->b : seen->a;
    uint64_t want =
        (swaps ? seen->a : seen->b) + (rng_percent(rng, 50) ? 0 : rng_below(rng, 5) - 2);
    uint64_t ones = (uint64_t)bits_ones(MIN(seen->width, 64));
    const IndexVec *inputs = seen->is_float ? &needs->floats : &needs->integers;
    if (!inputs->count || rng_percent(rng, 30)) {
        recipe->palette[rng_below(rng, PALETTE_SIZE)] = (PaletteEntry){true, want};
        for (unsigned i = 0; i < RECIPE_BUFFERS; i++)
            recipe->buffers[i].contents =
                rng_percent(rng, 60) ? CONTENTS_PALETTE : recipe->buffers[i].contents;
        return;
    }
    uint32_t input = any_of(inputs, rng);
    for (unsigned try = 0; try < TRIES && (*scalar_of(recipe, input) ^ have) & ones; try++)
        input = any_of(inputs, rng);
    *scalar_of(recipe, input) += (uint64_t)bits_signed((want - have) & ones, MIN(seen->width, 64));
}

static void vary_once(const Needs *needs, Recipe *recipe, Rng *rng) {
    unsigned way = rng_below(rng, 16);
    uint32_t integer = needs->integers.count ? any_of(&needs->integers, rng) : 0;
    if (way < 5 && needs->integers.count) {
        *scalar_of(recipe, integer) =
            way ? draw_size(needs, recipe, rng)
                : (uint64_t)sample_value(&needs->constants, needs->source->input_types[integer],
                                         MOOD_MIXED, rng);
    } else if (way == 5) {
        set_integers(needs, recipe, draw_size(needs, recipe, rng));
    } else if (way < 8 && needs->floats.count) {
        draw_float(needs, recipe, any_of(&needs->floats, rng), rng_below(rng, MOOD_WILD), rng);
    } else if (way == 8 || way == 9) {
        draw_group(needs, recipe, rng);
    } else if (way == 10) {
        draw_grid(needs, recipe, rng);
    } else if (way == 11 && needs->reads_offset) {
        for (unsigned axis = 0; axis < 3; axis++)
            recipe->shape.offset[axis] = needs->reads_item[axis] ? rng_below(rng, 3) : 0;
    } else if (way == 12 || way == 13) {
        recipe->buffers[(1 + rng_below(rng, needs->pointers + 1)) % RECIPE_BUFFERS] =
            draw_buffer(rng_below(rng, CONTENTS_COUNT), rng);
    } else {
        set_contents(recipe, MIN(rng_below(rng, CONTENTS_COUNT + 2), CONTENTS_PALETTE), rng);
        draw_palette(needs, recipe, rng);
    }
}

void recipe_vary(const Needs *needs, Recipe *recipe, const Comparand *seen, Rng *rng) {
    recipe->shape.schedule = rng_below(rng, SCHEDULE_COUNT);
    if (seen) {
        aim_at(needs, recipe, seen, rng);
        return;
    }
    recipe->shape.seed = rng_next(rng);
    for (unsigned count = 1 + rng_below(rng, 3); count--;)
        vary_once(needs, recipe, rng);
}

void recipe_calm(const Needs *needs, Recipe *recipe, Rng *rng) {
    VEC_EACH (index, needs->integers)
        if (rng_percent(rng, 40))
            *scalar_of(recipe, *index) = rng_percent(rng, 50) ? 0 : rng_below(rng, 3);
    for (unsigned i = 0; i < RECIPE_BUFFERS; i++)
        if (rng_percent(rng, 50))
            recipe->buffers[i] = (BufferRecipe){CONTENTS_SMALL, .range = 1 + rng_below(rng, 2)};
}

// Work-items that reach each other's elements race, so a launch with an offset is often of one.
void recipe_share(const Needs *needs, Recipe *recipe, Rng *rng) {
    static const int32_t offsets[] = {4, -4, 8, -8, 16, -16};
    uint32_t count = needs->sharers.count, first = rng_below(rng, count);
    uint32_t second = (first + 1 + rng_below(rng, count - 1)) % count;
    recipe->sharing =
        (Sharing){rng_percent(rng, 25) ? (uint32_t)bits_ones(count) : 1U << first | 1U << second,
                  rng_percent(rng, 60) ? 0 : RNG_PICK(rng, offsets)};
    if (rng_percent(rng, recipe->sharing.offset ? 75 : 25)) {
        shape_group(needs, recipe->shape.group, 1, true, rng);
        recipe->shape.grid[0] = recipe->shape.grid[1] = recipe->shape.grid[2] = 1;
    }
}
