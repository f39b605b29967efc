// What a program is made of. What is left in a reduced program is what its bug needs.
#pragma once

#include "core/support/vec.h"

#include <jansson.h>
#include <stdbool.h>

// What keeps a pass from moving or dropping an instruction at will.
typedef enum {
    ROLE_VALUE,
    ROLE_CONTROL, // terminators and phis
    ROLE_FREEZE,
    ROLE_DIVISION,
    ROLE_LOAD,
    ROLE_STORE,
    ROLE_CALL, // with a side effect
    ROLE_CONVERGENT,
    ROLE_COUNT
} Role;

// What a reduced program does not keep by accident.
typedef enum {
    NEED_UNDEF,
    NEED_IRREDUCIBLE,
    NEED_SWITCH,
    NEED_CONVERGENT,
    NEED_OVERFLOW_CHECK,
    NEED_ODD_WIDTH,
    NEED_UNIFORM_VECTOR,
    NEED_COUNT
} Need;

// An instruction of IR or of assembly.
typedef struct {
    char *opcode; // "ashr", "icmp slt", "llvm.smax", "call", "v_perm_b32"
    char *text;
    char *name, *block; // "" if there is none
    Role role;
    bool is_common; // nearly every program has some
} Statement;

typedef struct {
    VEC(Statement) statements;
    unsigned needs; // a mask of Needs
} Outline;

// Empty if the text is not valid IR.
Outline outline_of_ir(const char *text);
Outline outline_of_assembly(const char *text);
void outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

const char *role_name(Role role);
const char *need_name(Need need);

// "llvm.smax" for "llvm.smax.v2i32". The caller frees it.
char *intrinsic_family(const char *name);
// Whether it moves, compares or masks, as nearly all machine code does.
bool mnemonic_is_common(const char *mnemonic);

// Adds to a JSON array that is a sorted set of strings.
void name_set_add(json_t *set, const char *name);
