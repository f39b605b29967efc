// The inputs of one run, and their JSON form.
#pragma once

#include "core/wave/world.h"

#include <jansson.h>

enum { WITNESS_FORMAT = 1, LAUNCH_FORMAT = 2 };

typedef struct {
    World *world; // owned; facts alone
    LaneMask lanes;
} Witness;

// Makes a world that records learn every input of these lanes, and every object that it names.
void witness_complete(const WaveProgram *program, World *world, LaneMask lanes);

json_t *witness_to_json(const WaveProgram *program, const Witness *witness);
// For any program on this interface. Names that the interface lacks are an error if `strict`.
bool witness_from_json(const WaveProgram *program, const json_t *json, bool strict,
                       Witness *witness, GError **error);

void witness_clear(Witness *witness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Witness, witness_clear)

// Where an input stands in the JSON, and under which name. The caller frees the name.
const char *witness_section(const WaveInput *input);
char *witness_input_name(const WaveInput *input);

// Whether it makes an argument undef, which only a lowering with undef inputs can follow.
bool witness_has_undef(const json_t *json);

// Whether it is a whole launch, which validator/launch reads, and not one wave.
bool witness_is_launch(const json_t *json);

// Numbers as witnesses spell them. Reading sets *error unless it is set already.
json_t *witness_hex(Bits value);
json_t *witness_integer(Bits value, unsigned width);
json_t *witness_float(FloatFormat format, uint64_t bits);
Bits witness_number(const json_t *json, const char *what, Bits if_absent, GError **error);
