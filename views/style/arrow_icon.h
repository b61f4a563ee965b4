#pragma once

#include <QIcon>

namespace passlens::views {

enum class Arrow : std::uint8_t { single, twin, to_bar };

/// An icon for stepping, which is sharp at any size and has the colour of the theme's text.
QIcon arrow_icon(Arrow arrow, Qt::ArrowType direction);
/// The like, for closing and for floating a dock.
QIcon cross_icon();
QIcon frame_icon();

}  // namespace passlens::views
