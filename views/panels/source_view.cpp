#include "views/panels/source_view.h"

#include <QBoxLayout>
#include <QTextBlock>

#include "views/style/appearance.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

QString with_line_numbers(std::string_view source) {
  QStringList lines = qt(source).remove('\r').split('\n');
  for (qsizetype i = 0; i < lines.size(); ++i) lines[i].prepend(QString("%1  ").arg(i + 1, 4));
  return lines.join('\n');
}

}  // namespace

SourceView::SourceView(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
  heading_->setTextFormat(Qt::PlainText);
  heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  heading_->setWordWrap(true);
  text_->setObjectName("source");
  text_->setReadOnly(true);
  text_->setAccessibleName(tr("The source of the rule"));
  text_->setLineWrapMode(QPlainTextEdit::NoWrap);
  text_->setFont(code_font());
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 4, 0);
  rows->addWidget(heading_);
  rows->addWidget(text_);
  setFocusProxy(text_);
  connect(&session, &Session::opened, this, [this] { shown_file_ = {}; });
  connect(&session, &Session::step_changed, this, &SourceView::follow_session);
}

void SourceView::follow_session() {
  if (session_.current_step() == 0) {
    show_line({}, tr("No rule has run yet."));
    return;
  }
  const Step& step = session_.step(session_.current_step());
  const std::string_view legal_when = session_.debugger()->legal_when(step);
  show_line(step.source(),
            legal_when.empty() ? qt(step.rule) : QString("%1  ·  %2").arg(qt(step.rule), qt(legal_when)));
}

void SourceView::show_line(const Source& source, const QString& remark) {
  heading_->setText(remark);
  heading_->setToolTip(tooltip(remark));
  if (std::exchange(shown_file_, source.file) != source.file || source.file.empty()) {
    const std::optional<std::string> text = session_.debugger()->source_text(source.file);
    text_->setPlainText(text                  ? with_line_numbers(*text)
                        : source.file.empty() ? ""
                                              : tr("%1 is not at hand.").arg(qt(source.file)));
  }
  const QTextBlock block = text_->document()->findBlockByNumber(source.line - 1);
  QList<QTextEdit::ExtraSelection> marks;
  if (block.isValid()) {
    QTextEdit::ExtraSelection& mark = marks.emplace_back();
    mark.cursor = QTextCursor(block);
    mark.format.setBackground(Theme(palette()).changed_background);
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    text_->setTextCursor(mark.cursor);
    text_->centerCursor();
  }
  text_->setExtraSelections(marks);
}

void SourceView::showEvent(QShowEvent* /*event*/) { text_->centerCursor(); }

}  // namespace passlens::views
