#pragma once

#include <stop_token>

#include "core/ir/type.h"

namespace passlens {

inline constexpr Int default_iteration_cap = 10'000;

/// Limits the loops that this thread runs while it lives. It is no parameter of an Evaluation because a loop may run
/// before there is one: whenever a kernel needs a shape that comes out of it.
class LoopLimits {
 public:
  explicit LoopLimits(Int iteration_cap, std::stop_token stop = {});
  LoopLimits(const LoopLimits&) = delete;
  LoopLimits& operator=(const LoopLimits&) = delete;
  ~LoopLimits();

  /// How often the body may run each time that a loop is entered.
  static Int iteration_cap();
  static std::stop_token stop();

 private:
  Int iteration_cap_;
  std::stop_token stop_;
  const LoopLimits* outer_;
};

}  // namespace passlens
