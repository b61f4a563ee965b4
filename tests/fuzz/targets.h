#pragma once

#include <span>

#include "core/debugger/model.h"
#include "tests/fuzz/seeds.h"

namespace passlens::fuzz {

/// One of our readers, and all that follows from opening a file with it.
struct Target {
  std::string_view name;
  Seeds (*seeds)();
  /// False if the bytes were refused at once. Whatever it throws is a finding.
  bool (*run)(std::string_view bytes);
};

std::span<const Target> targets();

/// The seeds of the binary formats, opened. The target `extremes` edits these.
const std::vector<Model>& small_models();

}  // namespace passlens::fuzz
