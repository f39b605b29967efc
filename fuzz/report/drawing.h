// Draws control-flow graphs with Graphviz. Each function appends an SVG element, or a paragraph
// that says why there is none. `path` lists the names of the blocks to mark, and may be NULL.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

bool drawing_is_possible(void);

// `function` may be NULL for the first one.
void draw_ir(GString *page, const char *ir, const char *function, const json_t *path);
void draw_assembly(GString *page, const char *assembly, const char *function, const json_t *path);
// The names of the blocks that a hazard's `path` of lines goes through, for draw_assembly().
json_t *assembly_blocks_on(const char *assembly, const json_t *path);
