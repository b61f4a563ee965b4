#include "views/export/picture.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/ir/text.h"
#include "core/layout/layouter.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

constexpr double margin = 12;
constexpr double padding = 26;  ///< Badges and captions stick out of a scene.
constexpr double line_height = 20;

QFont text_font(bool is_bold) {
  QFont font(QFontInfo(QFont()).family());
  font.setPixelSize(13);
  font.setBold(is_bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

/// Where the parts of a picture go.
class Sheet {
 public:
  explicit Sheet(const Picture& picture) : picture_(picture) {
    constexpr double widest_heading = 900;
    double least_width = 0;
    for (const QString& line : picture.heading)
      least_width = std::max(least_width, QFontMetricsF(text_font(true)).horizontalAdvance(line) + 2);
    least_width = std::min(least_width, widest_heading) / static_cast<double>(picture.panels.size());
    double height = 0;
    for (const Picture::Panel& panel : picture.panels) height = std::max(height, panel.scene.bounds.height);
    QPointF corner(margin, margin + (line_height * static_cast<double>(picture.heading.size())));
    for (const Picture::Panel& panel : picture.panels) {
      const double width = std::max(panel.scene.bounds.width + (2 * padding), least_width);
      frames_.emplace_back(corner, QSizeF(width, height + (2 * padding) + line_height));
      corner.rx() += width + margin;
    }
    size_ = QSizeF(corner.x(), frames_.back().bottom() + margin).toSize();
  }

  QSize size() const { return size_; }

  void paint(QPainter& painter, const QRectF& part) const {
    const Theme theme(Theme::palette(false));
    Lettering lettering;
    painter.fillRect(part, Qt::white);
    const auto paint_line = [&](const QRectF& rect, const QString& text, bool is_bold) {
      painter.setFont(text_font(is_bold));
      painter.setPen(theme.text);
      painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                       QFontMetricsF(painter.font()).elidedText(printable(text), Qt::ElideMiddle, rect.width()));
    };
    QRectF line(margin, margin / 2, size_.width() - (2 * margin), line_height);
    for (qsizetype i = 0; i < picture_.heading.size(); ++i, line.translate(0, line_height))
      paint_line(line, picture_.heading[i], i == 0);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      const auto& [title, scene, side, overlay] = picture_.panels[i];
      const QRectF& frame = frames_[i];
      painter.fillRect(frame, theme.canvas);
      paint_line({frame.left() + 8, frame.top() + 4, frame.width() - 16, line_height}, title, true);
      const QPointF shift(std::round(frame.center().x() - to_qt(scene.bounds).center().x()),
                          frame.top() + line_height + padding - scene.bounds.y);
      painter.translate(shift);
      ScenePainter(painter, lettering, theme, side, 1, overlay).paint(scene, part.translated(-shift));
      painter.translate(-shift);
    }
  }

 private:
  const Picture& picture_;
  std::vector<QRectF> frames_;
  QSize size_;
};

QByteArray to_png(const Sheet& sheet) {
  constexpr double longest_side = 32767;  // That of QPainter.
  constexpr double most_pixels = 128e6;
  constexpr double smallest_readable_scale = 0.7;
  const QSizeF size = sheet.size();
  const double scale = std::min({2.0, longest_side / std::max(size.width(), size.height()),
                                 std::sqrt(most_pixels / (size.width() * size.height()))});
  require(scale >= smallest_readable_scale, "{}×{} pixels are too many for a PNG file; use .svg or .pdf",
          sheet.size().width(), sheet.size().height());
  QImage image((size * scale).toSize(), QImage::Format_RGB32);
  require(!image.isNull(), "there is not enough memory for the picture");
  image.fill(Qt::white);
  QPainter painter(&image);
  painter.scale(scale, scale);
  sheet.paint(painter, {{}, size});
  painter.end();
  QBuffer buffer;
  require(image.save(&buffer, "png"), "this Qt cannot write PNG files");
  return buffer.data();
}

QByteArray to_pdf(const Sheet& sheet) {
  constexpr int longest_page = 14400;  // The most that readers accept.
  const QSize page(sheet.size().width(), std::min(sheet.size().height(), longest_page));
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator("passlens");
  writer.setResolution(72);
  writer.setPageSize(QPageSize(page, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  QPainter painter(&writer);
  for (int top = 0; top < sheet.size().height(); top += page.height()) {
    if (top > 0) writer.newPage();
    painter.setTransform(QTransform::fromTranslate(0, -top));
    sheet.paint(painter, {QPointF(0, top), page});
  }
  painter.end();
  return buffer.data();
}

layout::Scene whole_scene(layout::Layouter& layouter, int step) {
  layouter.show(step);
  layouter.extend(std::numeric_limits<std::size_t>::max());
  return layouter.scene();
}

}  // namespace

QString Picture::svg() const {
  const Sheet sheet(*this);
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setViewBox(QRect({}, sheet.size()));
  QPainter painter(&generator);
  sheet.paint(painter, {{}, sheet.size()});
  painter.end();

  QString body = QString::fromUtf8(buffer.data());
  body.remove(0, body.indexOf("<defs>"));
  // Qt opens a group at each change of pen, and most stay empty. No name can match either pattern, since in text
  // the characters < and " are escaped.
  body.remove(QRegularExpression("<g [^>]*>\\s*</g>\\s*"));
  body.replace(QRegularExpression(R"re(font-family="([^"]*)")re"), R"(font-family="\1, Verdana, sans-serif")");
  return QString("<svg xmlns='http://www.w3.org/2000/svg' width='%1' height='%2' viewBox='0 0 %1 %2' role='img'>\n")
             .arg(sheet.size().width())
             .arg(sheet.size().height()) +
         "<title>" + printable(heading.join(". ")).toHtmlEscaped() + "</title>\n" + body;
}

bool Picture::can_write(const Path& path) {
  const std::string suffix = suffix_of(path);
  return suffix == ".svg" || suffix == ".png" || suffix == ".pdf";
}

void Picture::write(const Path& path) const {
  concerning(to_string(path), [&] {
    require(can_write(path), "that is not a picture format; try .svg, .png or .pdf");
    const QByteArray bytes = suffix_of(path) == ".svg"   ? svg().toUtf8()
                             : suffix_of(path) == ".png" ? to_png(Sheet(*this))
                                                         : to_pdf(Sheet(*this));
    write_file(path, std::string_view(bytes.constData(), bytes.size()));
  });
}

Picture picture_of_step(const ShownSteps& shown, layout::Detail detail) {
  const auto [first, last] = shown.range();
  const Cursor cursor(shown.history(), shown.position());
  if (last == 0) return picture_of_graph(cursor.graph(), 0, detail);
  const Step& taken = shown.history()->step(shown.position());
  layout::Layouter layouter(shown.history());
  layouter.set_detail(detail);

  // One rewrite should fit a slide. What changes the whole graph may take a poster.
  const bool is_one_rewrite = !shown.is_merged() && taken.root != no_node;
  const std::vector<NodeId> ids = cursor.graph().ids();
  const auto ops = std::ranges::count_if(ids, [&](NodeId id) { return !cursor.graph()[id].is(Category::constant); });
  const bool is_whole = ops <= (is_one_rewrite ? 12 : 300);
  const layout::Scene scene = is_whole ? whole_scene(layouter, shown.position())
                                       : layouter.show_around(shown.position(), {}, is_one_rewrite ? 2 : 20);

  QStringList details{shown.is_merged() ? QObject::tr("Steps %1 to %2").arg(first).arg(last)
                                        : QObject::tr("Step %1").arg(last)};
  if (!shown.is_merged()) details << qt(taken.rule) << qt(to_string(taken.source()));
  if (!is_whole && !is_one_rewrite) details << QObject::tr("part of the graph");
  return {.heading = {qt(is_one_rewrite ? spell(cursor.graph(), taken, taken.main_edit()) : summarize_changes(taken)),
                      details.join("  ·  ")},
          .panels = {{QObject::tr("Before"), scene, layout::before}, {QObject::tr("After"), scene, layout::after}}};
}

Picture picture_of_graph(const Snapshot& graph, int step, layout::Detail detail) {
  // A history with no steps, so that nothing is marked as changed.
  layout::Layouter layouter(std::make_shared<const History>(graph));
  layouter.set_detail(detail);
  const QString title = step == 0 ? QObject::tr("The model as it was read") : QObject::tr("After step %1").arg(step);
  return {.panels = {{title, whole_scene(layouter, 0)}}};
}

}  // namespace passlens::views
