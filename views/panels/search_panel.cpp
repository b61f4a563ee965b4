#include "views/panels/search_panel.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/style/theme.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

enum Role : std::uint16_t { op_role = Qt::UserRole, shape_role };

/// The name, and under it the op and the shape.
class MatchDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, (2 * option.fontMetrics.height()) + 6};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const bool is_selected = option.state.testFlag(QStyle::State_Selected);
    if (is_selected) painter->fillRect(option.rect, option.palette.highlight());
    const QRect inside = option.rect.adjusted(4, 3, -4, -3);
    const auto paint_text = [&](const QString& text, Qt::Alignment alignment, int width, Qt::TextElideMode elide) {
      painter->drawText(inside, static_cast<int>(alignment) | Qt::TextSingleLine,
                        option.fontMetrics.elidedText(text, elide, width));
    };
    painter->setPen(option.palette.color(is_selected ? QPalette::HighlightedText : QPalette::Text));
    paint_text(index.data().toString(), Qt::AlignTop, inside.width(), Qt::ElideMiddle);
    if (!is_selected) painter->setPen(Theme(option.palette).faint_text);
    const QString shape = index.data(shape_role).toString();
    const int shape_width = std::min(option.fontMetrics.horizontalAdvance(shape) + 1, inside.width() * 2 / 3);
    paint_text(index.data(op_role).toString(), Qt::AlignBottom, inside.width() - shape_width - 6, Qt::ElideRight);
    paint_text(shape, Qt::AlignBottom | Qt::AlignRight, shape_width, Qt::ElideRight);
  }
};

}  // namespace

class SearchPanel::Matches : public QAbstractListModel {
 public:
  using QAbstractListModel::QAbstractListModel;

  NodeId id_at(int row) const { return nodes_[row]->id; }

  void assign(std::vector<NodeVersion> nodes) {
    beginResetModel();
    nodes_ = std::move(nodes);
    endResetModel();
  }

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(nodes_.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const NodeData& node = *nodes_[index.row()];
    const Type type = node.results.empty() ? Type() : node.results.front();
    switch (role) {
      case Qt::DisplayRole: return printable(qt(node.name.empty() ? label(node) : node.name));
      case Qt::ToolTipRole: return tooltip(qt(fmt::format("{}\n{}\n{}", label(node), describe(node), type)));
      case op_role: return qt(node.op->name);
      case shape_role: return type.shape ? qt(shape_text(*type.shape)) : QString();
      default: return {};
    }
  }

 private:
  std::vector<NodeVersion> nodes_;
};

SearchPanel::SearchPanel(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), matches_(new Matches(this)) {
  query_->setObjectName("query");
  query_->setAccessibleName(tr("Find nodes"));
  query_->setPlaceholderText(tr("Name, op, type or shape"));
  query_->setToolTip(
      tr("Every word must match: conv int8 56x56\nTo be exact: name:block1  op:add  type:int8  shape:1x4  #17"));
  query_->setClearButtonEnabled(true);
  query_->installEventFilter(this);
  count_->setObjectName("match_count");
  count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  list_->setObjectName("matches");
  list_->setAccessibleName(tr("The nodes that match"));
  list_->setModel(matches_);
  list_->setItemDelegate(new MatchDelegate(this));
  list_->setUniformItemSizes(true);
  list_->setLayoutMode(QListView::Batched);
  list_->setBatchSize(2000);
  list_->setFocusPolicy(Qt::NoFocus);
  setFocusProxy(query_);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 0, 0);
  rows->addWidget(query_);
  rows->addWidget(count_);
  rows->addWidget(list_, 1);

  connect(query_, &QLineEdit::textChanged, this, &SearchPanel::search);
  connect(list_, &QListView::clicked, this, [this](const QModelIndex& index) { reveal(index.row()); });
  connect(&session, &Session::step_changed, this, &SearchPanel::search);
  connect(&session, &Session::opened, this, [this] {
    retire(std::exchange(index_, std::make_shared<ReaderOfShown<NodeSearch>>()));
    wants_first_ = false;
    matches_->assign({});
  });
}

void SearchPanel::begin() {
  query_->setFocus();
  query_->selectAll();
}

void SearchPanel::search() {
  if (!isVisible() || !session_.shown_steps()) return;
  const auto job = [this, index = index_, shown = session_.shown_steps(),
                    query = query_->text().toStdString()](const Worker::Context& context) {
    context.report(
        [this, nodes = index->of(*shown).find(shown->position(), query)]() mutable { show_matches(std::move(nodes)); });
  };
  worker_.start(job, failure_to(session_));
}

void SearchPanel::show_matches(std::vector<NodeVersion> nodes) {
  count_->setText(nodes.empty()       ? tr("No node matches at this step")
                  : nodes.size() == 1 ? tr("1 node")
                                      : tr("%L1 nodes").arg(nodes.size()));
  matches_->assign(std::move(nodes));
  if (std::exchange(wants_first_, false)) settle();
}

void SearchPanel::reveal(int row) {
  if (row < 0 || row >= matches_->rowCount()) return;
  list_->setCurrentIndex(matches_->index(row));
  session_.reveal(matches_->id_at(row));
}

void SearchPanel::settle() {
  if (matches_->rowCount() == 0) return;
  reveal(std::max(0, list_->currentIndex().row()));
  Q_EMIT finished();
}

bool SearchPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const auto move_by = [this](int rows) {
    reveal(std::max(0, std::min(list_->currentIndex().row() + rows, matches_->rowCount() - 1)));
  };
  constexpr int page = 10;
  switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Down: move_by(1); break;
    case Qt::Key_Up: move_by(-1); break;
    case Qt::Key_PageDown: move_by(page); break;
    case Qt::Key_PageUp: move_by(-page); break;
    case Qt::Key_Escape: Q_EMIT finished(); break;
    case Qt::Key_Enter:
    case Qt::Key_Return:
      wants_first_ = is_busy();
      if (!wants_first_) settle();
      break;
    default: return false;
  }
  return true;
}

}  // namespace passlens::views
