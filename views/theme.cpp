#include "views/theme.h"

#include "views/text.h"

namespace passlens::views {

using layout::Mark;

Theme::Theme(const QPalette& palette) {
  const bool is_dark = palette.color(QPalette::Window).lightness() < 128;
  const auto pick = [is_dark](QRgb light, QRgb dark) { return QColor(is_dark ? dark : light); };
  canvas = pick(0xF3F4F6, 0x26282B);
  body = pick(0xFFFFFF, 0x35383C);
  border = pick(0x3C4043, 0x151618);
  text = pick(0x202124, 0xE8EAED);
  faint_text = pick(0x5F6368, 0xA9AEB4);
  wire = pick(0x4A4E53, 0xA9AEB4);
  changed_background = pick(0xFFF1C2, 0x5C4A14);
}

QColor Theme::header(Category category) {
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
