// Takes the text of a pipeline apart.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Fails unless its brackets match, no element is empty, and it nests and repeats within limits.
// The functions below expect a pipeline that passed.
bool pipeline_check_syntax(const char *passes, GError **error);

// The elements between its outermost commas.
GPtrArray *pipeline_elements(const char *passes);

// Whether to take an element, such as "function(a,b)", apart.
typedef bool PipelineFilter(const char *element);
// Pipelines to run in turn. Each keeps the adaptors around it and the analyses required before it,
// except that an element which `is_bare` accepts stands alone. With no `opens`, all is taken apart.
GPtrArray *pipeline_flatten(const char *passes, PipelineFilter *opens, PipelineFilter *is_bare);
