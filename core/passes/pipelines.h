#pragma once

#include "core/passes/rule.h"

namespace passlens {

/// The names that `builtin_pipeline` takes.
std::vector<std::string> pipeline_names();

Pipeline builtin_pipeline(std::string_view name);

}  // namespace passlens
