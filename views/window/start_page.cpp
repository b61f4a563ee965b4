#include "views/window/start_page.h"

#include <QAction>
#include <QCommandLinkButton>
#include <QLabel>

#include "core/formats/formats.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

struct Example {
  const char* model;
  const char* rules;
  const char* title;
  const char* description;
};

constexpr auto examples = std::to_array<Example>({
    {"tanh.pbtxt", "", "Tanh", "Each node changes dialect, and Push hands over its index."},
    {"conv_add_sub.pbtxt", "", "Conv2D with Add and Sub",
     "Two constants end up in the bias, and a Relu in the convolution."},
    {"residual.pbtxt", "", "A small residual network", "Batch norms fold into weights, and a Pad becomes SAME."},
    {"nchw.pbtxt", "", "Channels first", "Transposes sink through the graph until they cancel."},
    {"shared.pbtxt", "careless_fusion.lua", "A rule with a bug",
     "Press F5 to find the rewrite that breaks this model."},
});

}  // namespace

StartPage::StartPage(const Path& examples_folder, QWidget* parent) : QScrollArea(parent) {
  auto* rows = new QVBoxLayout;
  rows->addStretch(2);
  rows->addWidget(new QLabel(tr(
      "<h1>passlens</h1><p>Step through every rewrite of a neural network, and read the values on both sides.</p>")));
  rows->addSpacing(12);
  const auto add_button = [&](const QString& title, const QString& description) {
    auto* button = new QCommandLinkButton(title, description);
    button->setAutoDefault(true);
    button->setMinimumWidth(fontMetrics().horizontalAdvance(description) + 80);
    rows->addWidget(button);
    return button;
  };
  connect(add_button(tr("Open a model…"),
                     tr("A %1 file, or a recording. You can also drop one here.").arg(qt(format_names()))),
          &QPushButton::clicked, this, &StartPage::open_requested);
  connect(add_button(tr("Compare two files…"),
                     tr("Find where the file that came out of a converter parts from the one that went in.")),
          &QPushButton::clicked, this, &StartPage::comparison_requested);
  rows->addSpacing(12);
  rows->addWidget(new QLabel(tr("<h3>Examples</h3>")));
  for (const Example& example : examples) {
    const Path rules = *example.rules == '\0' ? Path() : examples_folder / example.rules;
    connect(add_button(example.title, example.description), &QPushButton::clicked, this,
            [this, model = examples_folder / example.model, rules] { Q_EMIT example_chosen(model, rules); });
  }
  rows->addStretch(3);
  auto* content = new QWidget;
  auto* page = new QHBoxLayout(content);
  page->addStretch();
  page->addLayout(rows);
  page->addSpacing(24);
  page->addLayout(lessons_);
  page->addStretch();
  setFrameShape(QFrame::NoFrame);
  setWidgetResizable(true);
  setWidget(content);
}

void StartPage::offer_lessons(const QList<QAction*>& lessons) {
  if (lessons.isEmpty()) return;
  lessons_->setSpacing(0);
  lessons_->addStretch(2);
  lessons_->addWidget(new QLabel(tr("<h3>Learn to write passes</h3>")));
  lessons_->addSpacing(6);
  for (QAction* lesson : lessons) {
    auto* button = new QCommandLinkButton(lesson->text());
    button->setAutoDefault(true);
    button->setMinimumWidth(fontMetrics().horizontalAdvance(lesson->text()) + 80);
    connect(button, &QPushButton::clicked, lesson, &QAction::trigger);
    lessons_->addWidget(button);
  }
  lessons_->addStretch(3);
}

}  // namespace passlens::views
