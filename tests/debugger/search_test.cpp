#include "core/debugger/search.h"

#include <QTest>

#include "core/passes/compiler.h"
#include "core/passes/pipelines.h"
#include "tests/support/builder.h"

using namespace passlens;

namespace {

std::shared_ptr<History> history_of(std::initializer_list<std::tuple<const char*, const char*, Type>> nodes) {
  test::Builder b("tf");
  const ValueId x = b.input("x", {1});
  const Snapshot ops = b.outputs({b.op("tf.AddV2", {b.op("tf.Relu", {b.op("tf.Relu6", {x})}), b.weights({1})})});
  Snapshot graph;
  for (const auto& [name, op, type] : nodes) {
    for (const NodeId id : ops.ids()) {
      if (ops[id].op->name == op) graph.append({.op = ops[id].op, .name = name, .results = {type}});
    }
  }
  return std::make_shared<History>(graph);
}

QString names(NodeSearch& search, std::string_view query) {
  QStringList found;
  for (const NodeVersion& node : search.find(0, query)) found << QString::fromStdString(node->name);
  return found.join(' ');
}

}  // namespace

class SearchTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_kind_of_word_finds_its_nodes() {
    NodeSearch search(history_of({{"Block/w", "const", {DType::i8, Ints{3, 3}}},
                                  {"Block/clip", "tf.Relu6", {DType::u8, Ints{1, 56, 56, 64}}},
                                  {"Block/act", "tf.Relu", {DType::i8, Ints{1, 156, 56, 640}}},
                                  {"relu_sum", "tf.AddV2", {DType::f32, Ints{unknown_dim, 64}}},
                                  {"block", "tf.AddV2", {DType::f32, Ints{}}}}));
    const std::vector<std::pair<const char*, const char*>> cases{
        {"BLOCK", "block Block/clip Block/act Block/w"},
        {"relu", "Block/act Block/clip relu_sum"},
        {"op:relu", "Block/act Block/clip"},
        {"name:relu", "relu_sum"},
        {"int8", "Block/act Block/w"},
        {"type:uint8", "Block/clip"},
        {"56x56", "Block/clip"},
        {"1×56×56×64", "Block/clip"},
        {"shape:64", "Block/clip relu_sum"},
        {"[?, 64]", "relu_sum"},
        {"float32[?,64]", "relu_sum"},
        {"scalar", "block"},
        {"block relu 640", "Block/act"},
        {"#1", "Block/clip"},
        {"relu6_1", "Block/clip"},
        {"shape:relu", ""},
        {"#99", ""},
    };
    for (const auto& [query, expected] : cases)
      QCOMPARE(query + (": " + names(search, query)), query + (": " + QString(expected)));
    QCOMPARE(search.find(0, "  ").size(), 5U);
  }

  void a_node_is_found_up_to_the_step_that_removes_it() {
    test::Builder b("tf");
    const auto history = std::make_shared<History>(b.outputs({b.op("tf.Tanh", {b.input("x", {2})})}));
    compile(builtin_pipeline("tflite"), *history);
    int step = 1;
    while (history->step(step).rule != "CanonicalizeTanh") ++step;
    NodeSearch search(history);
    const auto count = [&](int position, const char* query) { return search.find(position, query).size(); };
    QCOMPARE(count(step + 1, "tf.tanh"), 0U);
    QCOMPARE(count(step, "tf.tanh"), 1U);
    QCOMPARE(count(step, "canon.tanh"), 1U);
    QCOMPARE(count(step - 1, "canon.tanh"), 0U);
  }
};

QTEST_GUILESS_MAIN(SearchTest)
#include "search_test.moc"
