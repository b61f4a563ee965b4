#pragma once

#include "core/passes/rule.h"

// Formulas of canon's ops that TensorFlow's and TensorFlow Lite's ops share. Each reads the operands of `node`.
namespace passlens::passes {

Node filled_like(Node node, double value);
Node sum_of_all(Node node);
Node select_rows(Node node);
Node fake_quant_args(Node node);

}  // namespace passlens::passes
