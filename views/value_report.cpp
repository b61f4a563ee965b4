#include "views/value_report.h"

namespace passlens::views {

void ValueReport::summarize() {
  for (Side& side : sides) {
    if (side.tensor) side.statistics = statistics_of(side.tensor);
  }
  const auto& [was, is] = sides;
  if (!was.tensor || !is.tensor || was.tensor.dims() != is.tensor.dims()) return;
  difference = passlens::difference(was.tensor, is.tensor);
  worst_element = largest_element(difference);
}

}  // namespace passlens::views
