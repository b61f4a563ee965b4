#pragma once

#include <QString>

#include "core/eval/statistics.h"
#include "core/layout/scene.h"

namespace passlens::views {

/// A value on both sides of a step.
struct ValueReport {
  struct Side {
    Tensor tensor;
    Statistics statistics;
    QString error;
  };

  /// Fills in all the rest from the two tensors.
  void summarize();

  layout::PerSide<Side> sides;
  Tensor difference;  ///< None unless both sides have one shape.
  Int worst_element = 0;
  bool is_finding = false;
};

}  // namespace passlens::views
