#include "views/style/dark_style.h"

#include <QStyleOption>

#include "views/style/arrow_icon.h"

namespace passlens::views {

void DarkStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
  if (button == nullptr || (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton)) {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    return;
  }
  // The outline is a shade of the window's colour.
  QStyleOptionButton lighter = *button;
  lighter.palette.setColor(QPalette::Window, button->palette.color(QPalette::PlaceholderText));
  QProxyStyle::drawPrimitive(element, &lighter, painter, widget);
}

QIcon DarkStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
  if (icon == SP_TitleBarCloseButton) return cross_icon();
  if (icon == SP_TitleBarNormalButton) return frame_icon();
  return QProxyStyle::standardIcon(icon, option, widget);
}

}  // namespace passlens::views
