#include "core/eval/loop_limits.h"

#include <utility>

namespace passlens {
namespace {

thread_local const LoopLimits* innermost = nullptr;

}  // namespace

LoopLimits::LoopLimits(Int iteration_cap, std::stop_token stop)
    : iteration_cap_(iteration_cap), stop_(std::move(stop)), outer_(std::exchange(innermost, this)) {}

LoopLimits::~LoopLimits() { innermost = outer_; }

Int LoopLimits::iteration_cap() { return innermost != nullptr ? innermost->iteration_cap_ : default_iteration_cap; }

std::stop_token LoopLimits::stop() { return innermost != nullptr ? innermost->stop_ : std::stop_token(); }

}  // namespace passlens
