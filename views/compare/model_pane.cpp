#include "views/compare/model_pane.h"

#include <QBoxLayout>

#include "views/style/text.h"

namespace passlens::views {

ModelPane::ModelPane(const QString& letter, QWidget* parent) : QWidget(parent), letter_(letter) {
  setObjectName(letter);
  setFocusProxy(graph_);
  graph_->setAccessibleName(tr("The graph of %1").arg(letter));
  title_->setContentsMargins(6, 3, 0, 0);
  title_->setTextFormat(Qt::RichText);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(4);
  rows->addWidget(title_);
  rows->addWidget(graph_, 2);
  rows->addWidget(search_, 1);
  search_->hide();
  connect(search_, &SearchPanel::finished, this, [this] {
    search_->hide();
    graph_->setFocus();
  });

  connect(&session_, &Session::scene_changed, &camera_, &Camera::show);
  connect(&session_, &Session::inspected, this, &ModelPane::take_selection);
  connect(&session_, &Session::step_changed, this, [this] {
    if (shown_) session_.reveal(shown_.node);
  });
}

// The widgets refer to the session and the camera, and so must go first.
ModelPane::~ModelPane() {
  session_.disconnect();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void ModelPane::open(std::shared_ptr<const Model> model) {
  setVisible(model != nullptr);
  shown_ = {};
  camera_.clear();
  if (!model) return;
  title_->setText(QString("<b>%1</b> &nbsp;%2").arg(letter_, qt_path(model->options.file.filename()).toHtmlEscaped()));
  title_->setToolTip(tooltip(qt_path(model->options.file)));
  session_.open_as_it_is(std::move(model));
}

void ModelPane::show_value(ValueId value, std::vector<NodeId> region, bool moves_view) {
  shown_ = value;
  region_ = std::move(region);
  if (isHidden() || !session_.shown_steps()) return;
  if (moves_view) {
    session_.reveal(value.node);
  } else {
    session_.highlight(region_);
  }
}

void ModelPane::begin_search() {
  search_->show();
  search_->begin();
}

void ModelPane::take_selection() {
  const ValueId value = session_.followed();
  if (!value) return;
  if (value.node == shown_.node) session_.highlight(region_);
  if (value.node != shown_.node) Q_EMIT chosen(shown_ = value);
}

}  // namespace passlens::views
