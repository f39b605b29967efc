// The inputs of one run, and their JSON form.
#pragma once

#include "core/wave/world.h"

#include <jansson.h>

typedef struct {
    World *world; // owned; facts alone
    LaneMask lanes;
} Witness;

json_t *witness_to_json(const WaveProgram *program, const Witness *witness);
// For any program on this interface. Names that the interface lacks are an error if `strict`.
bool witness_from_json(const WaveProgram *program, const json_t *json, bool strict,
                       Witness *witness, GError **error);

void witness_clear(Witness *witness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Witness, witness_clear)
