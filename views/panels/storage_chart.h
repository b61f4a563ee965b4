#pragma once

#include <QAbstractScrollArea>

#include "core/debugger/storage_map.h"

namespace passlens::views {

/// Bags over time: a band for each bag, and in it a box for each object, as long as its life and as high as its share
/// of the bag. Above them, the bytes in use. Only the bags that are used in the time on view take up room.
class StorageChart : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit StorageChart(QWidget* parent = nullptr);

  /// Marks the object `selected`, and scrolls to it if it is out of view.
  void show_map(std::shared_ptr<const StorageMap> map, NodeId selected);
  NodeId selected() const { return selected_; }
  /// Where the viewport shows an object. Empty if it does not.
  QRectF box_of(NodeId object) const;

 Q_SIGNALS:
  void object_chosen(passlens::NodeId object);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  struct Box {
    const StorageMap::Object* object;
    QRectF rect;
  };
  struct Band {
    const StorageMap::Bag* bag;
    std::vector<Box> boxes;
    QRectF rect = {};
  };

  QRectF plot() const;
  double column_width() const;
  double x_of(double column) const;
  void set_scroll_range();
  std::vector<Band> bands() const;
  const StorageMap::Object* object_at(QPointF point) const;
  void paint_use(QPainter& painter) const;
  void paint_axis(QPainter& painter) const;
  void paint_box(QPainter& painter, const Box& box) const;

  std::shared_ptr<const StorageMap> map_;
  NodeId selected_ = no_node;
  /// The least that a column gets. It gets more if all of them then still fit.
  double wanted_column_width_ = 3;
};

QString size_text(Int bytes);

}  // namespace passlens::views
