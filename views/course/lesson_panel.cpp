#include "views/course/lesson_panel.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>
#include <QToolButton>

#include "views/style/appearance.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

void set_code_apart(const QTextBlock& block, const QWidget& widget) {
  std::vector<QTextCursor> pieces;
  for (auto part = block.begin(); !part.atEnd(); ++part) {
    const QTextFragment fragment = part.fragment();
    if (!fragment.charFormat().fontFixedPitch() && !block.blockFormat().hasProperty(QTextFormat::BlockCodeFence))
      continue;
    QTextCursor& piece = pieces.emplace_back(block);
    piece.setPosition(fragment.position());
    piece.setPosition(fragment.position() + fragment.length(), QTextCursor::KeepAnchor);
  }
  QTextCharFormat code;
  code.setFontFamilies(code_font().families());
  code.setFontPointSize(widget.font().pointSizeF());
  code.setBackground(Theme(widget.palette()).canvas);
  for (QTextCursor& piece : pieces) piece.mergeCharFormat(code);
}

/// Qt sets Markdown solid, with code that does not wrap.
void typeset(QTextDocument& document, const QWidget& widget) {
  const Theme theme(widget.palette());
  const double gap = widget.fontMetrics().height() / 2.0;
  document.setDocumentMargin(gap);
  document.setIndentWidth(2.5 * gap);
  const auto is_code = [](const QTextBlock& block) {
    return block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
  };
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    QTextTable* table = cursor.currentTable();
    format.setNonBreakableLines(false);
    format.setTopMargin(0);
    format.setBottomMargin(table != nullptr || (is_code(block) && is_code(block.next())) ? 0 : gap);
    if (is_code(block)) format.setBackground(theme.canvas);
    if (format.hasProperty(QTextFormat::BlockQuoteLevel)) {
      format.setLeftMargin(2 * gap);
      format.setRightMargin(0);
    }
    cursor.setBlockFormat(format);
    set_code_apart(block, widget);
    if (table == nullptr) continue;
    QTextTableFormat grid = table->format();
    grid.setBorderCollapse(true);
    grid.setBorderBrush(widget.palette().mid());
    grid.setCellPadding(gap / 3);
    grid.setBottomMargin(gap);
    table->setFormat(grid);
  }
}

}  // namespace

LessonPanel::LessonPanel(QWidget* parent) : QWidget(parent) {
  text_->setObjectName("lesson text");
  text_->setAccessibleName(tr("The lesson"));
  text_->setOpenLinks(false);
  text_->setPlaceholderText(tr("Choose a lesson in the menu Learn."));
  setFocusProxy(text_);
  title_->setTextFormat(Qt::PlainText);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  place_->setObjectName("page");
  next_->setObjectName("next page");
  auto* reset = new QToolButton;
  reset->setText(tr("Reset"));
  reset->setToolTip(tr("Put the graph back as this page set it up"));
  auto* top = new QHBoxLayout;
  top->addWidget(title_, 1);
  top->addWidget(reset);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(back_);
  buttons->addWidget(place_, 1, Qt::AlignCenter);
  buttons->addWidget(next_);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 0, 4, 4);
  rows->setSpacing(3);
  rows->addLayout(top);
  rows->addWidget(text_, 1);
  rows->addLayout(buttons);
  next_->setText(tr("Next ›"));
  connect(back_, &QPushButton::clicked, this, [this] { Q_EMIT turned(-1); });
  connect(reset, &QToolButton::clicked, this, [this] { Q_EMIT turned(0); });
  connect(next_, &QPushButton::clicked, this, [this] { Q_EMIT turned(1); });
  connect(text_, &QTextBrowser::anchorClicked, this, &LessonPanel::follow);
}

void LessonPanel::show_page(const teaching::Lesson& lesson, int number, bool has_next_lesson) {
  const bool is_last = number + 1 == std::ssize(lesson.pages);
  page_ = lesson.pages.at(number);
  revealed_.clear();
  title_->setText(qt(lesson.title));
  place_->setText(tr("%1 of %2").arg(number + 1).arg(lesson.pages.size()));
  back_->setEnabled(number > 0);
  next_->setEnabled(!is_last || has_next_lesson);
  next_->setText(is_last && has_next_lesson ? tr("Next lesson ›") : tr("Next ›"));
  text_->setSearchPaths({qt_path(lesson.folder)});
  render_page();
  text_->verticalScrollBar()->setValue(0);
}

void LessonPanel::render_page() {
  if (page_.title.empty()) return;
  const int scrolled = text_->verticalScrollBar()->value();
  text_->document()->setMarkdown("### " + qt(page_.title) + "\n\n" + qt(page_.markdown(revealed_)),
                                 {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
  typeset(*text_->document(), *text_);
  text_->verticalScrollBar()->setValue(scrolled);
}

void LessonPanel::follow(const QUrl& link) {
  if (link.scheme() == "reveal") {
    const bool is_new = revealed_.erase(link.path().toInt()) == 0;
    if (is_new) revealed_.insert(link.path().toInt());
    render_page();
    // Brings what was revealed into view.
    for (QTextBlock block = text_->document()->begin(); is_new && block.isValid(); block = block.next()) {
      if (block.begin().atEnd() || block.begin().fragment().charFormat().anchorHref() != link.toString()) continue;
      while (block.next().blockFormat().hasProperty(QTextFormat::BlockQuoteLevel)) block = block.next();
      QTextCursor end(block);
      end.movePosition(QTextCursor::EndOfBlock);
      text_->setTextCursor(end);
    }
  } else if (link.scheme() == "https" || link.scheme() == "http") {
    QDesktopServices::openUrl(link);
  } else {
    Q_EMIT link_followed(link.scheme(), link.path());
  }
}

void LessonPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
    QMetaObject::invokeMethod(this, &LessonPanel::render_page, Qt::QueuedConnection);
}

}  // namespace passlens::views
