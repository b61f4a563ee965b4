#pragma once

#include "core/debugger/comparison.h"
#include "views/export/html_page.h"

namespace passlens::views {

/// Each side's region of a pair with what lies near it, painted by error.
Picture picture_of_pair(const Comparison& comparison, const pairing::Report& report, const pairing::Pair& pair);

/// All that someone else needs to understand a comparison: the verdict, the regions of the first divergence, the error
/// of every pair, and the command that gives the same again.
HtmlPage report_of_comparison(const Comparison& comparison, const Comparison::Result& result,
                              const std::vector<pairing::Both<std::string>>& pins);

/// By its suffix, the report, or a picture of `pair`. By default that is the first divergence, or else the last pair.
void export_comparison(const Path& path, const Comparison& comparison, const Comparison::Result& result,
                       const std::vector<pairing::Both<std::string>>& pins, const pairing::Pair* pair = nullptr);

}  // namespace passlens::views
