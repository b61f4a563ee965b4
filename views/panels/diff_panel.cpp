#include "views/panels/diff_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QPainter>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "views/style/appearance.h"
#include "views/style/text.h"
#include "views/style/theme.h"
#include "views/window/panels.h"

namespace passlens::views {

using Lines = std::shared_ptr<const std::vector<DiffLine>>;

class DiffModel : public QAbstractListModel {
 public:
  using QAbstractListModel::QAbstractListModel;

  const std::vector<DiffLine>& lines() const { return *lines_; }
  std::size_t longest_line() const { return longest_line_; }
  QString text(int row) const { return QChar(static_cast<char>(lines()[row].kind)) + (" " + qt(lines()[row].text)); }

  void set_lines(Lines lines) {
    beginResetModel();
    lines_ = std::move(lines);
    longest_line_ = 0;
    for (const DiffLine& line : *lines_) longest_line_ = std::max(longest_line_, line.text.size());
    endResetModel();
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(lines().size());
  }
  QVariant data(const QModelIndex& index, int role) const override {
    return role == Qt::DisplayRole ? text(index.row()) : QVariant();
  }

 private:
  Lines lines_ = std::make_shared<const std::vector<DiffLine>>();
  std::size_t longest_line_ = 0;
};

namespace {

/// A node may have thousands of operands.
constexpr qsizetype most_columns = 2000;

/// Tints a line by its sign, and more strongly the words that its counterpart lacks.
class DiffDelegate : public QStyledItemDelegate {
 public:
  explicit DiffDelegate(DiffModel* model) : QStyledItemDelegate(model), model_(*model) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    const auto columns = static_cast<int>(std::min<std::size_t>(model_.longest_line(), most_columns)) + 4;
    return {qCeil(QFontMetricsF(option.font).horizontalAdvance('0') * columns), option.fontMetrics.height() + 2};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme theme(option.palette);
    const DiffLine& line = model_.lines()[index.row()];
    const QString text = model_.text(index.row()).left(most_columns);
    const QRectF area = option.rect.adjusted(8, 0, 0, 0);
    const QColor tint = line.kind == DiffLine::Kind::added ? theme.good_text : theme.problem_text;
    const bool is_context = line.kind == DiffLine::Kind::context;
    if (!is_context) painter->fillRect(option.rect, Theme::faded(tint, 0.1));
    const bool is_second = index.row() > 0 && model_.lines()[index.row() - 1].pairs_with_next;
    if (line.pairs_with_next || is_second) {
      static const QRegularExpression word(R"(\w+=\[[^\]]*\]|[\w.=\-]*\w(\[[^\]]*\])?)");
      QSet<QString> others;
      for (const auto& match : word.globalMatch(model_.text(index.row() + (is_second ? -1 : 1)).left(most_columns)))
        others << match.captured();
      const QFontMetricsF metrics(option.font);
      for (const auto& match : word.globalMatch(text)) {
        if (others.contains(match.captured())) continue;
        const double x = area.left() + metrics.horizontalAdvance(text.left(match.capturedStart()));
        painter->fillRect(QRectF(x, area.top(), metrics.horizontalAdvance(match.captured()), area.height()),
                          Theme::faded(tint, 0.22));
      }
    }
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(QRect(0, option.rect.top(), 5, option.rect.height()), Theme::selection);
    painter->setFont(option.font);
    painter->setPen(is_context ? theme.faint_text : theme.text);
    painter->drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, text);
    if (!option.state.testFlag(QStyle::State_HasFocus)) return;
    painter->setPen(Theme::selection);
    painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
  }

 private:
  const DiffModel& model_;
};

}  // namespace

DiffPanel::DiffPanel(MainWindow& window)
    : session_(window.session()), worker_(session_.add_worker()), lines_(new DiffModel(this)) {
  setAccessibleName(tr("The step as a difference in text"));
  setModel(lines_);
  setItemDelegate(new DiffDelegate(lines_));
  setFont(code_font());
  setUniformItemSizes(true);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  show_when_empty(*this, tr("No rule has run yet."))->setFont(QFont());

  const std::function<void()> refresh =
      when_seen(*window.add_panel({.title = tr("Diff"), .content = this, .key = tr("Alt+7")}), [this] { request(); });
  Menus& menus = window.menus();
  confine_to(*this,
             menus.add(menus.menu(tr("&Debug")), tr("Copy the &Diff"), {tr("Ctrl+Shift+D")}, [this] { copy(); }));
  connect(&session_, &Session::opened, this,
          [this] { lines_->set_lines(std::make_shared<const std::vector<DiffLine>>()); });
  connect(&session_, &Session::step_changed, this, refresh);
  connect(&session_, &Session::inspected, this, &DiffPanel::follow_selection);
}

void DiffPanel::request() {
  if (!session_.shown_steps()) return;
  const auto job = [this, shown = session_.shown_steps()](const Worker::Context& context) {
    context.report([this, lines = std::make_shared<const std::vector<DiffLine>>(diff_of(shown->moment()))] {
      lines_->set_lines(lines);
      follow_selection();
    });
  };
  worker_.start(job, failure_to(session_));
}

void DiffPanel::copy() {
  if (!session_.shown_steps()) return;
  const auto job = [shown = session_.shown_steps()](const Worker::Context& context) {
    std::string text;
    for (const DiffLine& line : diff_of(shown->moment()))
      text += fmt::format("{} {}\n", static_cast<char>(line.kind), line.text);
    context.report([text] { QApplication::clipboard()->setText(qt(text)); });
  };
  worker_.start(job, failure_to(session_));
}

void DiffPanel::follow_selection() {
  const QScopedValueRollback following(is_following_, true);
  const Selection& selection = session_.selection();
  QItemSelection rows;
  for (int row = 0; row < lines_->rowCount({}); ++row) {
    const DiffLine& line = lines_->lines()[row];
    const ValueId value = line.kind == DiffLine::Kind::removed ? selection.before : selection.after;
    if (line.node == value.node) rows.select(lines_->index(row), lines_->index(row));
  }
  selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
  if (rows.isEmpty() || rows.contains(currentIndex())) return;
  selectionModel()->setCurrentIndex(rows.back().topLeft(), QItemSelectionModel::NoUpdate);
  scrollTo(rows.back().topLeft(), PositionAtCenter);
}

void DiffPanel::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QListView::currentChanged(current, previous);
  // Taking the focus makes the first line current, which chooses nothing.
  if (!is_following_ && current.isValid() &&
      (previous.isValid() || current.row() > 0 || QApplication::mouseButtons() != Qt::NoButton))
    session_.reveal(lines_->lines()[current.row()].node);
}

}  // namespace passlens::views
