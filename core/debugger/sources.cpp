#include "core/debugger/sources.h"

#include <algorithm>
#include <map>
#include <string>

namespace passlens {

std::optional<std::string_view> builtin_source(std::string_view file) {
  static const std::map<std::string_view, std::string_view> sources{
#include "rule_sources.inc"
  };
  std::string name(file);
  std::ranges::replace(name, '\\', '/');  // As MSVC spells it.
  const auto found = sources.find(name);
  return found == sources.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace passlens
