// Whether two pieces of IR, of one context, are the same but for the names of their values.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether two globals, of either module, are declared and initialized alike.
bool same_global(LLVMValueRef a, LLVMValueRef b);
bool same_type(LLVMTypeRef a, LLVMTypeRef b);
bool same_attribute(LLVMAttributeRef a, LLVMAttributeRef b);
// Two constants, or two metadata nodes. Globals in them count by name and definition.
bool same_contents(LLVMValueRef a, LLVMValueRef b);
// The same, but a global that has a name counts by that alone.
bool same_initializer(LLVMValueRef a, LLVMValueRef b);
// These take functions.
bool same_layout(LLVMValueRef a, LLVMValueRef b);
bool same_attributes(LLVMValueRef a, LLVMValueRef b);
// With the same attributes, metadata, callees, globals and layout.
bool same_function(LLVMValueRef a, LLVMValueRef b);
// The same, leaving aside the attributes of these two functions.
bool same_but_for_attributes(LLVMValueRef a, LLVMValueRef b);
