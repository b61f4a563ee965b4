#pragma once

#include <QDockWidget>

#include "views/compare/comparison_window.h"

namespace passlens::views {

/// The comparison window's menus, and so its keys.
void add_comparison_menus(ComparisonWindow& window, const QList<QDockWidget*>& docks, QMenu& value_menu);

}  // namespace passlens::views
