#include "views/canvas/side_by_side.h"

#include "views/style/text.h"

namespace passlens::views {
namespace {

/// With places to break a line, which long names and types otherwise lack.
QString breakable(const std::string& text) {
  QString escaped = text.empty() ? "–" : html(text);
  for (const QChar joint : {'/', '~', '[', '{', '_'}) escaped.replace(joint, QString("&#8203;") + joint);
  return escaped;
}

}  // namespace

SideBySide::SideBySide(const Theme& theme, const QString& first_title, const QString& second_title)
    : theme_(theme),
      rows_(QString("<tr><td width='34%'></td><td width='33%'><b>%1</b></td><td width='33%'><b>%2</b></td></tr>")
                .arg(first_title, second_title)) {}

void SideBySide::add_heading(const QString& title) { rows_ += "<tr><td colspan=3><b>" + title + "</b></td></tr>"; }

void SideBySide::add_row(const std::string& name, const std::string& first, const std::string& second, bool differs) {
  rows_ += differs ? QString("<tr bgcolor='%1'>").arg(theme_.changed_background.name()) : "<tr>";
  rows_ += QString("<td style='color: %1'>%2%3</td>")
               .arg(theme_.faint_text.name(), differs ? "≠&nbsp;" : "", breakable(name));
  rows_ += first == second && !differs ? "<td colspan=2>" + breakable(first)
                                       : "<td>" + breakable(first) + "</td><td>" + breakable(second);
  rows_ += "</td></tr>";
}

}  // namespace passlens::views
