// Reads MessagePack, in which a code object holds its metadata.
#pragma once

#include <jansson.h>
#include <stdint.h>

// As JSON: a number that is a key becomes its decimal text, and floats and binary data become null.
// NULL if it is malformed or cut off.
json_t *msgpack_read(const uint8_t *bytes, size_t size);
