#include "views/compare/error_paint.h"

#include <cmath>

#include "views/compare/pairs_model.h"

namespace passlens::views {
namespace {

using pairing::Pair;
using pairing::Status;

/// From 0 to 1, by ratio: errors that matter lie orders of magnitude apart.
double heat_of(const Pair& pair, bool is_made_here) {
  if (is_made_here && pair.local.status == Status::differs) return 1;
  const auto [least, most] = pair.local.step > 0 ? std::pair(0.5, 64.0) : std::pair(1e-6, 1.0);
  const double heat = std::log(std::max(error_of(pair, is_made_here), least) / least) / std::log(most / least);
  return std::min(heat, is_made_here ? 0.6 : 1);
}

QColor tint_of(double heat) {
  const auto share = static_cast<float>(heat);
  return QColor::fromHsvF(0.15F * (1 - share), 0.25F + (0.65F * share), 1 - (0.15F * share));
}

}  // namespace

Annotations paint_errors(const pairing::Report& report, std::size_t side, bool is_made_here) {
  Annotations annotations;
  for (const ValueId value : report.unpaired[side])
    annotations[value.node] = {.badge = QObject::tr("no pair"), .weight = -1};
  for (const Pair& pair : report.pairs) {
    const double heat = heat_of(pair, is_made_here);
    // Plain rounding is left untinted, so that what is worse stands out.
    const bool is_tinted = heat > 0.05;
    const Annotation annotation{is_tinted ? tint_of(heat) : QColor(),
                                error_of(pair, is_made_here) > 0 || pair.local.status != Status::identical
                                    ? status_text(pair.local.status).first(2) + error_text(pair, is_made_here)
                                    : status_text(pair.local.status),
                                heat};
    for (const NodeId id : pair.regions[side].nodes) {
      if (annotations[id].weight <= heat) annotations[id].tint = annotation.tint;
    }
    if (Annotation& own = annotations[pair.values[side].node]; own.weight <= heat) own = annotation;
  }
  return annotations;
}

}  // namespace passlens::views
