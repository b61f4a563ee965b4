#include "views/inspector.h"

#include "views/text.h"
#include "views/theme.h"

namespace passlens::views {
namespace {

/// With places to break a line, which long names and types otherwise lack.
QString breakable(const std::string& text, const QString& joints = "/~[") {
  QString escaped = text.empty() ? "–" : html(text);
  for (const QChar joint : joints) escaped.replace(joint, QString("&#8203;") + joint);
  return escaped;
}

/// What both sides share stands once. What differs is shaded, and marked with ≠.
QString row(const Inspection::Line& line, bool compares, const Theme& theme) {
  const bool differs = compares && line.before != line.after;
  const QString name = QString("<td style='color: %1'>%2%3</td>")
                           .arg(theme.faint_text.name(), differs ? "≠&nbsp;" : "", breakable(line.name, "_"));
  if (!differs)
    return QString("<tr>%1<td colspan=2>%2</td></tr>")
        .arg(name, breakable(line.after.empty() ? line.before : line.after));
  return QString("<tr bgcolor='%1'>%2<td>%3</td><td>%4</td></tr>")
      .arg(theme.changed_background.name(), name, breakable(line.before), breakable(line.after));
}

}  // namespace

Inspector::Inspector(Session& session, QWidget* parent) : QTextBrowser(parent), session_(session) {
  setAccessibleName(tr("The selected node"));
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  connect(&session, &Session::opened, this, &QTextBrowser::clear);
  connect(&session, &Session::inspected, this, &Inspector::show_inspection);
}

void Inspector::show_inspection(const Inspection& inspection) {
  const Theme theme(palette());
  const bool compares = inspection.selection.before && inspection.selection.after;
  const QString first_title = compares                     ? tr("Before")
                              : inspection.selection.after ? tr("Only after")
                                                           : tr("Only before");
  QString rows = QString("<tr><td width='26%'></td><td width='37%'><b>%1</b></td><td width='37%'><b>%2</b></td></tr>")
                     .arg(first_title, compares ? tr("After") : "");
  const auto add_section = [&](const QString& title, const std::vector<Inspection::Line>& lines) {
    if (!title.isEmpty() && !lines.empty()) rows += "<tr><td colspan=3><b>" + title + "</b></td></tr>";
    for (const Inspection::Line& line : lines) rows += row(line, compares, theme);
  };
  add_section({}, inspection.identity);
  add_section({}, inspection.results);
  add_section(tr("Attributes"), inspection.attributes);
  add_section(tr("Operands"), inspection.operands);
  const QString following = session_.followed()
                                ? QString("<div style='color: %1'>%2</div>")
                                      .arg(theme.faint_text.name(), tr("Followed from step to step. Esc lets go."))
                                : QString();
  setHtml(QString("<div><b>%1</b> &nbsp;%2</div>%4<table width='100%' cellspacing=0 cellpadding=2>%3</table>")
              .arg(html(inspection.title), html(inspection.summary), rows, following));
}

}  // namespace passlens::views
