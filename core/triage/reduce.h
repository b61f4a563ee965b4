#pragma once

#include "core/ir/history.h"
#include "core/triage/report.h"
#include "core/triage/specimen.h"

namespace passlens::triage {

/// Compiles and checks a model, and gives its finding if it fails in the same rule and in the same way.
using Reproduce = std::function<std::optional<Finding>(const Specimen&)>;

/// The smallest part of the history's first graph that it can find for which `reproduce` still gives a finding. It
/// starts from the nodes that the guilty step came from, takes nodes away one by one, and then shrinks the shapes.
Specimen reduce(const History& history, const NamedTensors& inputs, const Finding& finding, const Reproduce& reproduce);

}  // namespace passlens::triage
