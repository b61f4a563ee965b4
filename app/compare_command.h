#pragma once

#include "core/debugger/comparison.h"

namespace passlens::commands {

struct CompareRequest {
  ComparisonOptions options;
  Path folder;  ///< For a reproducer.
  bool json = false;
  bool table = false;
};

int compare(const CompareRequest& request);

}  // namespace passlens::commands
