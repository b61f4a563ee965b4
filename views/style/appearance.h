#pragma once

#include <QFont>

// The colours and the size of text, for every window of the program.
namespace passlens::views {

enum class Scheme : std::uint8_t { system, light, dark };

Scheme chosen_scheme();
void set_scheme(Scheme scheme);
/// For a desktop that asks for dark windows, and does not tell Qt.
void set_system_prefers_dark(bool prefers_dark);

/// 1 is the size that the system gives its text.
double text_scale();
void set_text_scale(double scale);

/// A font of fixed width, which takes its size from the widget.
QFont code_font();

}  // namespace passlens::views
