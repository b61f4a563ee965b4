#pragma once

#include <QProxyStyle>

namespace passlens::views {

/// Fusion, mended for a dark palette: by itself it draws boxes for ticks, and the buttons of docks, in near black.
class DarkStyle : public QProxyStyle {
 public:
  DarkStyle() : QProxyStyle("fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
};

}  // namespace passlens::views
