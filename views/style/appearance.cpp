#include "views/style/appearance.h"

#include <QApplication>
#include <QFontDatabase>
#include <QStyleFactory>
#include <QToolTip>

#include "views/style/dark_style.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

struct Appearance {
  Scheme scheme = Scheme::system;
  bool system_prefers_dark = false;
  double text_scale = 1;
} current;

}  // namespace

Scheme chosen_scheme() { return current.scheme; }

void set_scheme(Scheme scheme) {
  static const QString system_style = QApplication::style()->name();
  current.scheme = scheme;
  const bool is_dark = scheme == Scheme::dark || (scheme == Scheme::system && current.system_prefers_dark);
  const bool is_native = scheme == Scheme::system && !is_dark;
  // The native styles ignore parts of a palette. An empty palette leaves every colour to the system.
  QApplication::setStyle(is_dark ? new DarkStyle : QStyleFactory::create(is_native ? system_style : "fusion"));
  QApplication::setPalette(is_native ? QPalette() : Theme::palette(is_dark));
  QToolTip::setPalette(QApplication::palette());
}

void set_system_prefers_dark(bool prefers_dark) {
  if (std::exchange(current.system_prefers_dark, prefers_dark) != prefers_dark) set_scheme(current.scheme);
}

double text_scale() { return current.text_scale; }

void set_text_scale(double scale) {
  static const QFont system_font = QApplication::font();
  if (std::exchange(current.text_scale, scale) == scale) return;
  QFont font = system_font;
  font.setPointSizeF(QFontInfo(system_font).pointSizeF() * scale);
  QApplication::setFont(font);
  QToolTip::setFont(font);
}

QFont code_font() {
  QFont font;
  font.setFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
  font.setStyleHint(QFont::TypeWriter);
  return font;
}

}  // namespace passlens::views
