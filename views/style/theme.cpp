#include "views/style/theme.h"

#include "views/style/text.h"

namespace passlens::views {

using layout::Mark;

namespace {

QColor color_of(Category category) {
  switch (category) {
    case Category::layer: return {0x335588};
    case Category::activation: return {0x702921};
    case Category::pool: return {0x335533};
    case Category::normalization: return {0x335544};
    case Category::shape: return {0x6C4F47};
    case Category::quantization: return {0x502800};
    case Category::control: return {0x666A70};
    case Category::input:
    case Category::output: return {0x454770};
    case Category::constant: return {0xE4E4E4};
    case Category::opaque: return {0x111111};
    case Category::arithmetic: break;
  }
  return {0x333333};
}

}  // namespace

Theme::Theme(const QPalette& palette) : is_dark(palette.color(QPalette::Window).lightness() < 128) {
  const auto pick = [this](QRgb light, QRgb dark) { return QColor(is_dark ? dark : light); };
  canvas = pick(0xF3F4F6, 0x26282B);
  body = pick(0xFFFFFF, 0x35383C);
  border = pick(0x3C4043, 0x7C8187);
  text = pick(0x202124, 0xE8EAED);
  faint_text = pick(0x5F6368, 0xA9AEB4);
  good_text = pick(0x188038, 0x81C995);
  doubt_text = pick(0x8A6800, 0xFDD663);
  problem_text = pick(0xC5221F, 0xF28B82);
  wire = pick(0x4A4E53, 0xA9AEB4);
  silhouette = pick(0xB4B9BF, 0x6B7076);
  changed_background = pick(0xFFF1C2, 0x5C4A14);
}

QPalette Theme::palette(bool is_dark) {
  const auto pick = [is_dark](QRgb light, QRgb dark) { return QColor(is_dark ? dark : light); };
  QPalette colors(pick(0xEFEFEF, 0x43464B), pick(0xEFEFEF, 0x323438));
  const Theme theme(colors);
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    colors.setColor(role, theme.text);
    colors.setColor(QPalette::Disabled, role, pick(0xA0A4A8, 0x7C8187));
  }
  for (const QPalette::ColorRole role : {QPalette::Link, QPalette::LinkVisited})
    colors.setColor(role, pick(0x1558B0, 0x8AB4F8));
  colors.setColor(QPalette::Base, pick(0xFFFFFF, 0x202124));
  colors.setColor(QPalette::AlternateBase, theme.canvas);
  colors.setColor(QPalette::ToolTipBase, theme.body);
  colors.setColor(QPalette::PlaceholderText, theme.faint_text);
  colors.setColor(QPalette::Highlight, pick(0x2A76C9, 0x2F65A8));
  colors.setColor(QPalette::HighlightedText, Qt::white);
  return colors;
}

QColor Theme::text_on(const QColor& background) { return qGray(background.rgb()) > 150 ? Qt::black : Qt::white; }

QColor Theme::faded(QColor color, double opacity) {
  color.setAlphaF(static_cast<float>(opacity));
  return color;
}

QColor Theme::header(Category category) const {
  const QColor color = color_of(category);
  if (!is_dark) return color;
  // Most are nearly as dark as the canvas.
  const int least_value = color.hsvSaturation() < 32 ? 92 : 120;
  return QColor::fromHsv(color.hsvHue(), color.hsvSaturation(), std::clamp(color.value() + 20, least_value, 200));
}

QColor Theme::outline(Mark mark) {
  switch (mark) {
    case Mark::created: return good;
    case Mark::replaced: return {0xD56200};
    case Mark::edited: return {0x9A7400};
    case Mark::rewired: return {0x8E44CC};
    case Mark::dead: return {0xC2185B};
    case Mark::ghost:
    case Mark::none: break;
  }
  return {0x80868B};
}

QString Theme::badge(Mark mark) {
  switch (mark) {
    case Mark::created: return "+ new";
    case Mark::replaced: return "⇄ replaced";
    case Mark::edited: return "✎ edited";
    case Mark::rewired: return "↪ rewired";
    case Mark::dead: return "✕ dead";
    case Mark::ghost: return "✕ gone";
    case Mark::none: break;
  }
  return {};
}

QString glyph(triage::Verdict verdict) {
  return std::array{"✓", "≈", "✗", "⊘", "?"}.at(static_cast<std::size_t>(verdict));
}

QString verdict_text(const triage::StepVerdict& verdict) {
  return glyph(verdict.verdict) + " " + qt(to_string(verdict.verdict)) +
         (verdict.why.empty() ? "" : ": " + qt(verdict.why));
}

}  // namespace passlens::views
