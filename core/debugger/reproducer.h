#pragma once

#include "core/debugger/debugger.h"

namespace passlens {

struct Reproducer {
  int ops = 0;
  std::string command;  ///< To be run inside the folder.
  std::string message;  ///< The finding that it gives.
};

/// Reduces the model to the smallest that still fails as `finding` does, and writes into `folder` that model, its
/// inputs, the values that it should give, the files of rules, and the command that reproduces the fault.
Reproducer write_reproducer(const Debugger& debugger, const triage::Finding& finding, const Path& folder,
                            const std::stop_token& stop = {});

}  // namespace passlens
