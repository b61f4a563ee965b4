#include "core/ir/source.h"

#include <fmt/format.h>

#include <mutex>
#include <set>

namespace passlens {

std::string_view intern(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> texts;
  const std::scoped_lock lock(mutex);
  const auto found = texts.find(text);
  return found != texts.end() ? *found : *texts.emplace(text).first;
}

std::string to_string(const Source& source) { return fmt::format("{}:{}", source.file, source.line); }

}  // namespace passlens
