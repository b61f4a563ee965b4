#include "views/panels/inspector.h"

#include "views/canvas/side_by_side.h"
#include "views/style/text.h"

namespace passlens::views {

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
  SideBySide table(theme, first_title, compares ? tr("After") : "");
  const auto add_section = [&](const QString& title, const std::vector<Inspection::Line>& lines) {
    if (!title.isEmpty() && !lines.empty()) table.add_heading(title);
    for (const auto& [name, before, after] : lines) {
      const std::string& only = after.empty() ? before : after;
      table.add_row(name, compares ? before : only, compares ? after : only, compares && before != after);
    }
  };
  add_section({}, inspection.identity);
  add_section({}, inspection.results);
  add_section(tr("Attributes"), inspection.attributes);
  add_section(tr("Operands"), inspection.operands);
  const QString following = session_.followed()
                                ? QString("<div style='color: %1'>%2</div>")
                                      .arg(theme.faint_text.name(), tr("Followed from step to step. Esc lets go."))
                                : QString();
  setHtml(QString("<div><b>%1</b> &nbsp;%2</div>%3%4")
              .arg(html(inspection.title), html(inspection.summary), following, table.html()));
}

}  // namespace passlens::views
