#pragma once

#include <QString>
#include <array>

#include "core/eval/statistics.h"

namespace passlens::views {

/// One value, or two to compare, ready for a TensorViewer. Fill in `sides`, and call `summarize` on a worker.
struct ValueReport {
  struct Side {
    QString title = {};
    Tensor tensor = {};
    std::shared_ptr<const Quantization> quantization = {};
    QString error = {};  ///< Why there is no tensor.
  };

  /// Something to look at: a side, or the difference of the two.
  struct Layer {
    bool is_difference() const { return !stored; }

    QString title;
    Numbers numbers;
    Tensor stored = {};
    bool is_quantized = false;
    Statistics statistics = {};
    Histogram histogram = {};  ///< The sides have the same bins.
  };

  /// Makes the layers, which reads every element.
  void summarize(const std::stop_token& stop = {});
  /// Null unless both sides have one shape.
  const Layer* change() const { return layers.size() > 2 ? &layers[2] : nullptr; }
  /// Null unless there is a change and a side is quantised.
  const Layer* steps() const { return layers.size() > 3 ? &layers[3] : nullptr; }

  std::array<Side, 2> sides = {};
  /// The element to show at once, as the worst. Otherwise the worst is the one that changes most.
  std::optional<Int> blamed_element = {};
  std::vector<Layer> layers = {};  ///< The sides that have a tensor, their change, and that in quantisation steps.
};

/// With NaN and the infinities spelled out.
QString number_text(double number, int digits);
/// As `[0, 3, 1]`.
QString position_text(Int element, const Ints& dims);

}  // namespace passlens::views
