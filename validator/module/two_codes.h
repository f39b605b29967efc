// Compares machine code with other machine code, such as that of another compiler version.
#pragma once

#include "validator/module/session.h"

bool validate_two_codes(Session *session, const Input *first, const Input *second, GError **error);
