#pragma once

#include "views/style/theme.h"

namespace passlens::views {

/// A rich-text table of one thing in two versions. What both share stands once. What differs is shaded, and marked ≠.
class SideBySide {
 public:
  SideBySide(const Theme& theme, const QString& first_title, const QString& second_title);

  void add_heading(const QString& title);
  void add_row(const std::string& name, const std::string& first, const std::string& second, bool differs);

  QString html() const { return "<table width='100%' cellspacing=0 cellpadding=2>" + rows_ + "</table>"; }

 private:
  Theme theme_;
  QString rows_;
};

}  // namespace passlens::views
