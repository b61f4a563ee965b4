#pragma once

#include <optional>
#include <string_view>

namespace passlens {

/// The text of a file of built-in rules, by the name that steps give it. It is part of the library, so an installed
/// copy has it too.
std::optional<std::string_view> builtin_source(std::string_view file);

}  // namespace passlens
