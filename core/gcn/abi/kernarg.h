// Where a kernel finds its arguments. A runtime knows no IR, and places them as the metadata says.
#pragma once

#include "core/gcn/abi/signature.h"
#include "core/gcn/read/descriptor.h"

// Moves the signature's arguments there, and cuts off what the metadata leaves no room for.
void kernarg_follow_metadata(Signature *signature, const Descriptor *descriptor);
