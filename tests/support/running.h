#pragma once
// Compiling and evaluating a graph in one line, for tests.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/eval/inputs.h"
#include "core/eval/interpreter.h"
#include "core/ir/history.h"
#include "core/passes/compiler.h"

namespace passlens::test {

/// A finished run of a pipeline.
struct Run {
  Run(const Snapshot& initial, const Pipeline& pipeline, std::multiset<int> skipped = {});

  /// The rule of each step, with spaces between.
  std::string rules() const;

  std::shared_ptr<History> history;
  Compilation compilation;
  Snapshot graph;  ///< After the last step.
};

Pipeline pipeline_of(std::vector<Rule> rules);
/// Only the lowerings, so that no op is simplified away before its own has had a turn.
Pipeline lowerings(std::string_view name);

/// The graph and the tensors must outlive the interpreter.
Interpreter interpreter_of(const Snapshot& graph, const NamedTensors& inputs);
std::vector<Tensor> outputs_of(const Snapshot& graph, const NamedTensors& inputs);

/// Empty if the types are equal and each element is within `tolerance` × the largest expected magnitude, or × 1 if
/// that is smaller. Otherwise it says where they differ.
std::string disagreement(const std::vector<Tensor>& actual, const std::vector<Tensor>& expected,
                         double tolerance = 1e-5);

/// The ops that compute something, operands first, with spaces between.
std::string ops_of(const Snapshot& graph);

/// The message of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

}  // namespace passlens::test

#define COMPARE_TEXT(actual, expected) \
  QCOMPARE(QString::fromStdString(std::string(actual)), QString::fromStdString(std::string(expected)))

#define VERIFY_MENTIONS(text, part)                                                                                    \
  do {                                                                                                                 \
    const std::string& whole_text = (text);                                                                            \
    QVERIFY2(whole_text.find(part) != std::string::npos, fmt::format("'{}' is not in: {}", part, whole_text).c_str()); \
  } while (false)
