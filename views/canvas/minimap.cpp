#include "views/canvas/minimap.h"

#include <QMouseEvent>

#include "views/canvas/geometry.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

constexpr int map_width = 44;
constexpr int gap = 4;
/// On a graph that is no larger, nobody gets lost, and a map would only cover nodes.
constexpr double most_views = 2;

}  // namespace

Minimap::Minimap(layout::Side side, Camera& camera, const Annotations& annotations, QWidget* pane)
    : QWidget(pane), side_(side), camera_(camera), annotations_(annotations) {
  setAccessibleName(tr("Map of the whole graph"));
  setCursor(Qt::PointingHandCursor);
  hide();
  connect(&camera, &Camera::changed, this, &Minimap::follow_camera);
  connect(&camera, &Camera::scene_changed, this, &Minimap::refresh);
}

void Minimap::set_wanted(bool is_wanted) {
  is_wanted_ = is_wanted;
  follow_camera();
}

void Minimap::refresh() {
  graph_ = {};
  update();
}

void Minimap::follow_camera() {
  const layout::Scene* scene = camera_.scene();
  // In a narrow pane it would cover the nodes.
  const bool has_room = parentWidget()->width() > 1.8 * layout::metrics::node_width;
  const bool is_of_use = is_wanted_ && has_room && scene != nullptr && scene->bounds.width > 0 &&
                         scene->bounds.height > 0 &&
                         (scene->bounds.width > most_views * camera_.in_view().width() ||
                          scene->bounds.height > most_views * camera_.in_view().height());
  if (is_of_use) {
    const double natural_height = scene->bounds.height * map_width / scene->bounds.width;
    const double height =
        std::min<double>(std::max<double>(natural_height, map_width), parentWidget()->height() - (2 * gap));
    setGeometry(parentWidget()->width() - map_width - gap, gap, map_width, static_cast<int>(height));
  }
  setVisible(is_of_use);
}

QTransform Minimap::from_scene() const {
  const layout::Rect& bounds = camera_.scene()->bounds;
  return QTransform::fromTranslate(gap, gap)
      .scale((width() - (2 * gap)) / bounds.width, (height() - (2 * gap)) / bounds.height)
      .translate(-bounds.x, -bounds.y);
}

QPixmap Minimap::draw_graph() const {
  const Theme theme(palette());
  const layout::Scene& scene = *camera_.scene();
  const QTransform to_map = from_scene();
  QPixmap pixmap(size() * devicePixelRatioF());
  pixmap.setDevicePixelRatio(devicePixelRatioF());
  pixmap.fill(theme.body);
  QPainter painter(&pixmap);
  const bool nodes_can_be_told_apart = to_map.m22() * layout::metrics::node_width >= 1;
  if (nodes_can_be_told_apart) {
    painter.setRenderHint(QPainter::Antialiasing);
    for_each_node(scene, side_, to_qt(scene.bounds), [&](const layout::Face& face, const QRectF& rect) {
      painter.fillRect(at_least(to_map.mapRect(rect), {1, 1}), face.mark > layout::Mark::rewired
                                                                   ? Theme::outline(face.mark)
                                                                   : theme.header(face.node->op->category));
    });
    painter.setRenderHint(QPainter::Antialiasing, false);
  } else {
    for (const layout::Scene::Strip& strip : scene.strips)
      painter.fillRect(at_least(to_map.mapRect(to_qt(strip.rect)), {2, 1}), theme.silhouette);
  }
  PlacedAnnotations(annotations_, scene, side_, to_map, rect()).paint_tints(painter, {map_width / 2.0, 2});
  painter.setPen(theme.silhouette);
  painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
  return pixmap;
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
  if (graph_.size() != size() * devicePixelRatioF()) graph_ = draw_graph();
  QPainter painter(this);
  painter.drawPixmap(0, 0, graph_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Theme::selection, 1.5));
  painter.setBrush(Theme::faded(Theme::selection, 0.15));
  painter.drawRect(at_least(from_scene().mapRect(camera_.in_view()), {8, 8}) & QRectF(rect()).adjusted(1, 1, -1, -1));
  if (camera_.scene()->is_beginning) return;
  const double y = from_scene().map(to_qt(camera_.scene()->anchor).center()).y();
  painter.setPen(Qt::NoPen);
  painter.setBrush(Theme(palette()).text);
  painter.drawPolygon(QPolygonF({{0, y - 5}, {7, y}, {0, y + 5}}));
}

void Minimap::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) refresh();
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
  if (camera_.scene() == nullptr) return;
  QPointF point = from_scene().inverted().map(event->position());
  // Across a graph that fits from side to side, a slip of the hand would only lose it.
  if (camera_.scene()->bounds.width <= camera_.in_view().width())
    point.setX(to_qt(camera_.scene()->bounds).center().x());
  camera_.pan((camera_.centre() - point) * camera_.zoom());
}

}  // namespace passlens::views
