#include <QTest>

#include "core/formats/graphdef/graphdef.h"
#include "core/ir/limits.h"
#include "core/ir/verifier.h"
#include "tests/support/capped.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::string repeated(Int count, const std::function<std::string(Int)>& part) {
  std::string text;
  for (Int i = 0; i < count; ++i) text += part(i);
  return text;
}

std::string shape(const Ints& dims) {
  return repeated(std::ssize(dims), [&](Int axis) { return fmt::format("dim {{ size: {} }} ", dims[axis]); });
}

std::string attr(std::string_view key, std::string_view value) {
  return fmt::format("attr {{ key: '{}' value {{ {} }} }} ", key, value);
}

/// What follows the word `node` or `node_def`.
std::string op(std::string_view name, std::string_view type, std::string_view inputs, std::string_view attrs = "") {
  return fmt::format("{{ name: '{}' op: '{}' input: [{}] {} }}\n", name, type, inputs, attrs);
}

std::string input(const Ints& dims) {
  return "node " +
         op("x", "Placeholder", "", attr("dtype", "type: DT_FLOAT") + attr("shape", "shape {" + shape(dims) + "}"));
}

std::string ones(std::string_view name, const Ints& dims) {
  return op(name, "Const", "",
            attr("value", "tensor { dtype: DT_FLOAT float_val: 1 tensor_shape {" + shape(dims) + "} }"));
}

/// From `x` to what its node `y` gives.
std::string function(std::string_view name, std::string_view nodes) {
  return fmt::format(
      "function {{ signature {{ name: '{}' input_arg {{ name: 'x' type: DT_FLOAT }} output_arg {{ name: 'r' }} }} {} "
      "ret {{ key: 'r' value: 'y:output:0' }} }}\n",
      name, nodes);
}

/// A call of f0. Each function has the nodes that `nodes` makes of the name of the next, and the last has `innermost`.
/// There is also the condition `never`.
std::string nested(Int depth, const std::function<std::string(const std::string&)>& nodes,
                   const std::string& innermost = "node_def " + op("y", "Neg", "'x'")) {
  const std::string never =
      function("never", "node_def " + op("y", "Const", "", attr("value", "tensor { dtype: DT_BOOL }")));
  const auto level = [&](Int i) {
    return function(fmt::format("f{}", i), i + 1 < depth ? nodes(fmt::format("f{}", i + 1)) : innermost);
  };
  return input({2}) + "node " + op("y", "f0", "'x'") + "library {" + repeated(depth, level) + never + "}";
}

std::string call_once(const std::string& next) { return "node_def " + op("y", next, "'x'"); }
std::string call_twice(const std::string& next) {
  return "node_def " + op("half", next, "'x'") + "node_def " + op("y", next, "'half:r:0'");
}

std::string loop_over(const std::string& condition, const std::string& body, std::string_view operand = "'x'") {
  return "node_def " + op("y", "While", operand,
                          attr("T", "list { type: DT_FLOAT }") + attr("cond", "func { name: '" + condition + "' }") +
                              attr("body", "func { name: '" + body + "' }"));
}

}  // namespace

class GraphdefLimitsTest : public QObject {
  Q_OBJECT

  Path file(const std::string& contents) const { return scratch_.write("bad.pb", contents); }

  Scratch scratch_;

 private Q_SLOTS:
  void a_huge_tensor_is_refused() {
    const std::string negation = "node " + op("y", "Neg", "'x'");
    VERIFY_REFUSES(file(input({100'000, 100'000}) + negation), "over the limit of 8 GiB for one tensor");
    VERIFY_REFUSES(file("node " + ones("x", {100'000, 100'000})), "over the limit of 8 GiB for one tensor");
    VERIFY_REFUSES(file(input({0, INT64_MAX, INT64_MAX}) + negation), "over the limit of 2^56 elements");
    VERIFY_REFUSES(file(input(Ints(255, 1)) + negation), "a rank of 255 is over the limit of 254");
    COMPARE_TEXT(complaint_under_caps(file(input(Ints(254, 1)) + negation)), "it runs");
  }

  void a_cycle_a_missing_result_and_a_zero_stride_are_refused() {
    VERIFY_REFUSES(
        file("node " + op("a", "Neg", "'b'") + "node " + op("b", "Neg", "'a'") + "node " + op("y", "Neg", "'a'")),
        "depends on itself");
    VERIFY_REFUSES(file(input({2}) + "node " + op("y", "Neg", "'x:3'")), "it has no result 3");
    VERIFY_REFUSES(file(input({2}) + "node " + op("y", "Neg", "'x:4294967296'")), "no tensor called 'x:4294967296'");
    const std::string window = attr("ksize", "list { i: [1, 1, 1, 1] }") + attr("strides", "list { i: [1, 0, 1, 1] }") +
                               attr("padding", "s: 'SAME'");
    VERIFY_REFUSES(file(input({1, 2, 2, 1}) + "node " + op("y", "MaxPool", "'x'", window)),
                   "strides [0, 1] are not positive");
  }

  void a_huge_result_is_refused_before_its_pixels_are_listed() {
    const auto applied = [](std::string_view type, std::string_view numbers, const Ints& dims) {
      const std::string tensor =
          fmt::format("tensor {{ dtype: DT_INT32 int_val: [{}] tensor_shape {{ {} }} }}", numbers, shape(dims));
      return "node " + op("c", "Const", "", attr("value", tensor)) + "node " + op("y", type, "'x', 'c'");
    };
    for (const char* resize : {"ResizeBilinear", "ResizeNearestNeighbor"})
      VERIFY_REFUSES(file(input({1, 1, 2, 1}) + applied(resize, "2147483647, 4", {2})), "over the limit of 8 GiB");
    VERIFY_REFUSES(file(input({Int{1} << 40U}) + applied("MirrorPad", "2, 1", {1, 2})), "over the limit of 8 GiB");
  }

  void a_huge_window_costs_only_the_pixels_that_it_covers() {
    const std::string window = attr("ksize", "list { i: [1, 2147483647, 2147483647, 1] }") +
                               attr("strides", "list { i: [1, 1, 1, 1] }") + attr("padding", "s: 'SAME'");
    for (const char* pool : {"MaxPool", "AvgPool"})
      COMPARE_TEXT(complaint_under_caps(file(input({1, 9, 9, 1}) + "node " + op("y", pool, "'x'", window))), "it runs");
  }

  void constants_are_added_up_before_any_is_made() {
    const auto gibibyte_of_ones = [](Int i) { return "node " + ones(std::to_string(i), {gibibyte / 4}); };
    VERIFY_REFUSES(file(repeated(9, gibibyte_of_ones)), "unfold to more than the limit of 8 GiB");
    VERIFY_REFUSES(file(nested(15, call_twice, "node_def " + ones("y", {mebibyte}))),
                   "unfold to more than the limit of 8 GiB");
  }

  void functions_are_measured_before_any_is_copied() {
    VERIFY_REFUSES(file(nested(40, call_twice)), "the limit of 4000000 nodes");
    VERIFY_REFUSES(file(nested(40, [](const std::string& next) { return loop_over(next, next); })),
                   "the limit of 4000000 nodes");
    VERIFY_REFUSES(file(nested(3, call_once, call_twice("f1"))), "the function 'f1' calls itself");
    VERIFY_REFUSES(file(nested(65, call_once)), "nested deeper than the limit of 64");
    COMPARE_TEXT(complaint_under_caps(file(nested(64, call_once))), "it runs");
  }

  void names_and_results_cannot_be_multiplied_without_end() {
    const auto long_call = [](const std::string& next) {
      return "node_def " + op(std::string(100'000, 'n'), next, "'x'") + call_once(next);
    };
    VERIFY_REFUSES(file(nested(14, long_call)), "beyond the limit of 512 MiB");
    const auto unpack = [](Int count) {
      return [=](Int i) {
        return "node " + op(std::to_string(i), "Unpack", "'x'", attr("num", fmt::format("i: {}", count)));
      };
    };
    VERIFY_REFUSES(file(input({-1}) + repeated(1, unpack(INT32_MAX))), "results are over the limit of 1000000");
    VERIFY_REFUSES(file(input({-1}) + repeated(1000, unpack(1'000'000))), "beyond the limit of 512 MiB");
    const std::string attrs = repeated(1001, [](Int i) { return attr(std::to_string(i), "i: 0"); });
    VERIFY_REFUSES(file("node " + op("y", "Mine", "", attrs)), "1001 attributes are over the limit of 1000");
  }

  void messages_cannot_be_nested_or_multiplied_without_end() {
    const auto times = [](Int count, std::string_view text) {
      return repeated(count, [&](Int) { return std::string(text); });
    };
    VERIFY_REFUSES(file("node { attr { value {" + times(100'000, "func { attr { value {")), "recursion limit of 100");
    VERIFY_REFUSES(file(times(100'000, "experimental_a {")), "recursion limit of 100");
    VERIFY_REFUSES(file("experimental_a: " + times(100'000, "[")), "recursion limit of 100");
    // In binary, these two bytes are an empty node.
    VERIFY_REFUSES(file(times(20'000'000, {"\n\0", 2})), "over the limit of 512 MiB");
  }

  void loops_that_each_lose_a_dimension_take_no_longer_for_being_nested() {
    // Each body starts the next loop afresh from a constant, and gives back another shape than it was given.
    const auto restart = [](const std::string& next) {
      return "node_def " + ones("start", {1}) + loop_over("never", next, "'start:output:0'");
    };
    COMPARE_TEXT(complaint_under_caps(file(nested(50, restart, "node_def " + ones("y", {2})))), "it runs");
  }

  void regions_are_counted_even_where_no_type_is_known() {
    const std::string loop = op("y", "While", "'mystery', 'x'",
                                attr("T", "list { type: [DT_FLOAT, DT_FLOAT] }") +
                                    attr("cond", "func { name: 'both' }") + attr("body", "func { name: 'both' }"));
    const std::string both =
        "function { signature { name: 'both' input_arg { name: 'a' } input_arg { name: 'b' } "
        "output_arg { name: 'r' } } ret { key: 'r' value: 'a' } }";
    const Path model =
        file(input({2}) + "node " + op("mystery", "Mine", "") + "node " + loop + "library {" + both + "}");
    const Snapshot graph = with_types(graphdef::read(model, {.outputs = {"y"}}));
    const auto is_loop = [&](NodeId id) { return graph[id].op->flow == Flow::loop; };
    const std::vector<NodeId> ids = graph.in_order({});
    COMPARE_TEXT(graph[*std::ranges::find_if(ids, is_loop)].problem, "it carries 2 values, but its body gives 1");
  }

  void a_deep_chain_needs_no_deep_stack() {
    const auto link = [](Int i) {
      return "node " + op(std::to_string(i), "Tanh", i == 0 ? "'x'" : fmt::format("'{}'", i - 1));
    };
    const Path chain = file(input({2}) + repeated(20'000, link));
    for (const char* pipeline : {"none", "tflite", "tosa", "coco"})
      COMPARE_TEXT(complaint_under_caps(chain, {"--pipeline", pipeline}), "it runs");
  }
};

QTEST_GUILESS_MAIN(GraphdefLimitsTest)
#include "graphdef_limits_test.moc"
