#pragma once

#include "views/style/theme.h"
#include "views/values/value_report.h"

namespace passlens::views {

/// With its digits in groups.
QString count_text(Int count);

/// Rich text: a line for each side, with its type, range and quantisation, and a sentence on how they differ.
QString summary_html(const ValueReport& report, const Theme& theme);

}  // namespace passlens::views
