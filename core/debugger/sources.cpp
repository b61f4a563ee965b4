#include "core/debugger/sources.h"

#include <map>

namespace passlens {

std::optional<std::string_view> builtin_source(std::string_view file) {
  static const std::map<std::string_view, std::string_view> sources{
#include "rule_sources.inc"
  };
  const auto found = sources.find(file);
  return found == sources.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace passlens
