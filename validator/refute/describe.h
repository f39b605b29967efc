// Values, inputs and the ends of lanes, in words.
#pragma once

#include "core/wave/execute.h"

// "@table", or "buffer2" for the second unnamed object that the world has facts about.
void describe_object(GString *text, const WaveInterface *interface, World *world, unsigned object);
void describe_hex(GString *text, Bits value);
void describe_value(GString *text, const WaveInterface *interface, World *world, WaveType type,
                    Concrete value);
// Likewise, but in the form that suits both this value and the one that it is compared with.
void describe_beside(GString *text, const WaveInterface *interface, World *world, WaveType type,
                     Concrete value, Concrete other);
// "i32", "float", "ptr".
void describe_type(GString *text, WaveType type);
// "the float %out[3]", counted from the argument that points into that object, if one does.
void describe_element_at(GString *text, const WaveInterface *interface, World *world, WaveType type,
                         Place place);
// "%a = 1, %p = buffer1+4": the inputs that are uniform, those that are not, or both.
void describe_inputs(GString *text, const WaveInterface *interface, World *world, unsigned lane,
                     bool uniform, bool per_lane);
// One line for each buffer, call result and choice that the world has facts about.
void describe_surroundings(GString *text, const WaveProgram *program, World *world,
                           const char *indent);
// "returns 3", "has undefined behaviour: division by zero, at ...".
void describe_end(GString *text, const WaveProgram *program, const Executor *executor,
                  const RunOutcome *outcome, World *world, unsigned lane);
// "%v" or "%v[2]".
void describe_name(GString *text, const WaveProgram *program, const WaveInst *named);

// ", at `the original instruction`", for an index into the program's origins.
void describe_place(GString *text, const WaveProgram *program, uint32_t index);
