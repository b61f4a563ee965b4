#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <functional>

namespace passlens::views {

/// A message across the top of the window, which blocks nothing.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(QWidget* parent = nullptr);

  /// With a button, if there is somewhere to go.
  void tell(const QString& message, std::function<void()> go_there = {});
  void warn(const QString& message, std::function<void()> go_there = {}) { tell("⚠  " + message, std::move(go_there)); }
  /// With a button that does something, and then closes the banner.
  void offer(const QString& message, const QString& button, std::function<void()> act);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* message_ = new QLabel;
  QPushButton* go_ = new QPushButton;
  std::function<void()> go_there_;
};

}  // namespace passlens::views
