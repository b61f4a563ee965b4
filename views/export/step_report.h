#pragma once

#include "core/debugger/debugger.h"
#include "views/export/html_page.h"

namespace passlens::views {

/// All that someone else needs to understand a step, and the finding there if `report` has one: the sentence, the
/// picture, the rule's source, the numbers, and the command that gives the same again. At step 0, only the verdict.
/// `report` is null if nothing has been checked.
HtmlPage report_of_step(const Debugger& debugger, int step, const triage::Report* report);

}  // namespace passlens::views
