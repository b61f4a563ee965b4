#include "views/values/value_summary.h"

#include <QLocale>
#include <cmath>

#include "views/style/text.h"

namespace passlens::views {
namespace {

QString quantization_text(const Quantization& quantization) {
  if (quantization.scales.size() > 1)
    return QObject::tr("%1 scales along axis %2").arg(quantization.scales.size()).arg(quantization.axis);
  return QObject::tr("scale %1, zero point %2")
      .arg(number_text(quantization.scales[0], 4))
      .arg(quantization.zero_points.empty() ? 0 : quantization.zero_points[0]);
}

QString side_html(const ValueReport::Side& side, const ValueReport::Layer& layer) {
  const Statistics& s = layer.statistics;
  QStringList facts{html(to_string(side.tensor.type()))};
  if (s.min <= s.max) facts << number_text(s.min, 4) + "&nbsp;…&nbsp;" + number_text(s.max, 4);
  if (layer.is_quantized) facts << quantization_text(*side.quantization);
  for (const auto& [count, name] :
       {std::pair(s.nans, QString("NaN")), std::pair(s.infinities, QObject::tr("infinite"))}) {
    if (count == 0) continue;
    facts << QString("<b style='color: white; background: %1'>&nbsp;⚠&nbsp;%2&nbsp;%3&nbsp;</b>")
                 .arg(Theme::problem.name(), count_text(count), name);
  }
  return facts.join(", ");
}

QString conclusion(const ValueReport& report) {
  for (const ValueReport::Side& side : report.sides) {
    if (side.error.isEmpty()) continue;
    return (side.tensor ? QObject::tr("Shown as stored: %1") : QObject::tr("Not evaluated: %1"))
        .arg(side.error.toHtmlEscaped());
  }
  if (report.layers.size() < 2) return {};
  const ValueReport::Layer* change = report.change();
  if (change == nullptr) return QObject::tr("The shapes differ.");
  const Int differing = change->numbers.size() - change->statistics.zeros;
  if (differing == 0) return QObject::tr("Every element is the same.");
  const auto worst = [](const ValueReport::Layer& layer) {
    return number_text(std::fmax(-layer.statistics.min, layer.statistics.max), 3);
  };
  QString sentence =
      QObject::tr("Elements that differ: %1 of %2").arg(count_text(differing), count_text(change->numbers.size()));
  const Int not_finite = change->statistics.nans + change->statistics.infinities;
  if (not_finite > 0) sentence += QObject::tr("; %1 by NaN or ∞").arg(count_text(not_finite));
  if (not_finite == differing) return sentence + ".";
  sentence +=
      (not_finite > 0 ? QObject::tr(", the rest by up to %1") : QObject::tr(", by up to %1")).arg(worst(*change));
  if (report.steps() == nullptr) return sentence + ".";
  const QString steps = worst(*report.steps());
  return sentence + (steps == "1" ? QObject::tr(", or 1 step.") : QObject::tr(", or %1 steps.").arg(steps));
}

}  // namespace

QString count_text(Int count) { return QLocale().toString(static_cast<qlonglong>(count)); }

QString summary_html(const ValueReport& report, const Theme& theme) {
  QStringList titles;
  QStringList lines;
  for (const ValueReport::Side& side : report.sides) {
    if (!side.tensor) continue;
    lines << side_html(side, report.layers.at(lines.size()));
    titles << side.title.toHtmlEscaped();
  }
  if (lines.removeDuplicates() > 0) titles = {QObject::tr("Both")};
  QString rows;
  for (qsizetype i = 0; i < lines.size(); ++i) {
    rows += QString("<tr><td style='color: %1'>%2&nbsp;&nbsp;</td><td>%3</td></tr>")
                .arg(theme.faint_text.name(), titles[i], lines[i]);
  }
  return (rows.isEmpty() ? rows : "<table cellspacing=0 cellpadding=0>" + rows + "</table>") + conclusion(report);
}

}  // namespace passlens::views
