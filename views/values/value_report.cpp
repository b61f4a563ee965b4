#include "views/values/value_report.h"

#include <fmt/ranges.h>

#include <QObject>
#include <cmath>

#include "views/style/text.h"

namespace passlens::views {

void ValueReport::summarize(const std::stop_token& stop) {
  layers.clear();
  for (Side& side : sides) {
    if (!side.tensor) continue;
    Layer& layer = layers.emplace_back(Layer{side.title, side.tensor, side.tensor});
    if (!side.quantization || side.quantization->scales.empty() || !is_integer(side.tensor.dtype())) continue;
    try {
      layer.numbers = Numbers(side.tensor, side.quantization);
      layer.is_quantized = true;
    } catch (const Error& error) {
      side.error = qt(error.what());
    }
  }
  if (layers.empty()) return;
  const std::size_t side_count = layers.size();
  const bool is_same = side_count == 2 && sides[0].tensor == sides[1].tensor &&
                       Type{.quantization = sides[0].quantization} == Type{.quantization = sides[1].quantization};
  if (side_count == 2 && layers[0].numbers.dims() == layers[1].numbers.dims()) {
    const Numbers in_steps = difference_in_steps(layers[0].numbers, layers[1].numbers);
    layers.push_back({QObject::tr("Change"), difference(layers[0].numbers, layers[1].numbers)});
    if (in_steps) layers.push_back({QObject::tr("Steps"), in_steps});
  }

  // Most steps leave a value as it was, and then one side says it all.
  for (Layer& layer : std::span(layers).first(is_same ? 1 : layers.size()))
    layer.statistics = statistics_of(layer.numbers, stop);
  const Layer& first = layers[0];
  const Layer& last = layers[is_same ? 0 : side_count - 1];
  const Histogram shared_bins = bins_for(std::fmin(first.statistics.min, last.statistics.min),
                                         std::fmax(first.statistics.max, last.statistics.max),
                                         std::max(first.numbers.spacing(), last.numbers.spacing()));
  for (Layer& layer : layers) {
    Statistics& s = layer.statistics;
    if (!is_same || &layer == &first) {
      layer.histogram = counted(layer.is_difference() ? bins_for(s.min, s.max, layer.numbers.spacing()) : shared_bins,
                                layer.numbers, stop);
    } else if (layer.is_difference()) {
      s.zeros = layer.numbers.size();
      layer.histogram = {-0.5, 1, {s.zeros}};
    } else {
      s = first.statistics;
      layer.histogram = first.histogram;
    }
  }
}

QString number_text(double number, int digits) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-∞" : "+∞";
  return QString::number(number, 'g', digits);
}

QString position_text(Int element, const Ints& dims) {
  return qt(fmt::format("[{}]", fmt::join(unravel(element, dims), ", ")));
}

}  // namespace passlens::views
