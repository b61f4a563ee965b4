#include "core/ir/graph.h"

#include <QTest>

#include "core/dialects/canon.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// A graph with a transaction open on its root.
struct Editing {
  explicit Editing(std::string_view text) : written(text), graph(written.graph), root(graph, written.root()) {
    graph.begin(root.id());
  }

  Node operator[](std::string_view name) { return {graph, written[name]}; }
  Step commit() { return graph.commit().value_or(Step{.failure = "nothing changed"}); }
  std::string ops() const { return ops_of(graph.snapshot()); }

  Written written;
  Graph graph;
  Node root;
};

const Op& with_region() {
  static const Op op{.name = "test.Repeat",
                     .category = Category::control,
                     .operands = "x",
                     .meaning = [](const Call& c) { return c[0]; },
                     .region_count = 1};
  return op;
}

/// Pull 0, Repeat 1 and Push 2. Inside the Repeat: Pull 3, Tanh 4 and Push 5.
Snapshot nested() {
  const std::vector<Type> vector{{DType::f32, Ints{2}}};
  Snapshot graph;
  for (const RegionId region : {RegionId{}, RegionId{.owner = 1}}) {
    const Op& pull = canon::pull;
    const Op& push = canon::push;
    const Op* middle = region == RegionId{} ? &with_region() : &op_named("canon.Tanh");
    const NodeId x =
        graph.append({.op = &pull, .name = "x", .attributes = {{"index", 0}}, .results = vector, .region = region});
    const NodeId y = graph.append({.op = middle, .name = "y", .operands = {{x}}, .results = vector, .region = region});
    graph.append({.op = &push, .name = "z", .operands = {{y}}, .attributes = {{"index", 0}}, .region = region});
  }
  return graph;
}

}  // namespace

class GraphTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_slot_is_a_use_and_so_is_an_output() {
    Editing e("t = Tanh(f32[2]); Mul(t, t); t");
    QCOMPARE(e["t"].output().use_count(), 3U);
    QCOMPARE(e["t"].output().users().size(), 2U);
  }

  void nothing_changes_outside_a_transaction() {
    Editing e("LeakyRelu(f32[2])");
    e.graph.rollback();
    VERIFY_MENTIONS(error_of([&] { e.root.set("alpha", 0.5); }), "only by a rule");
  }

  void a_rollback_undoes_everything_down_to_the_ids() {
    Editing e("t = Tanh(f32[2]); LeakyRelu(t)");
    e.root.set("alpha", 0.5);
    replace(e["t"]).with(e["t"].as(canon::abs));
    e.graph.rollback();
    COMPARE_TEXT(to_text(e.graph.snapshot()), to_text(e.written.graph));
    QCOMPARE(e.graph.snapshot().id_limit(), e.written.graph.id_limit());
    QCOMPARE(e.graph.snapshot().uses(0).size(), 1U);
  }

  void edits_that_cancel_are_no_step() {
    Editing e("LeakyRelu(f32[2], alpha=0.5)");
    e.root.set("alpha", 0.25);
    e.root.set("alpha", 0.5);
    e.root.clone();
    QVERIFY(!e.graph.commit());
  }

  void a_step_records_its_edits_their_lines_and_what_died() {
    Editing e("x = f32[2]; a = Neg(x); Neg(a)");
    const Node same = create(canon::identity, {e["x"]});
    const int line = __LINE__ + 1;
    replace(e.root).with(same);
    const Step step = e.commit();
    COMPARE_TEXT(e.ops(), "Identity");
    COMPARE_TEXT(to_string(step.source()), fmt::format("tests/ir/graph_test.cpp:{}", line));
    COMPARE_TEXT(spell(e.graph.snapshot(), step, step.main_edit()), "replace(neg_2).with(identity_4)");
    QVERIFY(step.change(1)->before && !step.change(1)->after);
    QVERIFY(step.change(0) == nullptr);
    QCOMPARE(same.data().origins, (std::vector<NodeId>{2, 1}));
    COMPARE_TEXT(same.name(), "n2");
  }

  void an_input_never_dies_and_an_old_node_keeps_its_name() {
    Editing e("t = Tanh(f32[2]); Add(t, f32[2])");
    replace(e.root).with(e["t"]);
    COMPARE_TEXT(e.commit().failure, "");
    QCOMPARE(e.graph.snapshot().inputs().size(), 2U);
    COMPARE_TEXT(e["t"].name(), "n1");
  }

  void a_replacement_may_read_what_it_replaces() {
    Editing e("t = Tanh(f32[2]); t; Neg(t)");
    replace(e.root).with(create(canon::abs, {create(canon::relu, {e.root})}));
    COMPARE_TEXT(e.commit().failure, "");
    COMPARE_TEXT(e.ops(), "Tanh Relu Abs Neg");
  }

  void inputs_and_outputs_hand_over_their_index_and_name() {
    Editing e("x = f32[2]; y = f32[3]; tf.Abs(x); tf.Abs(y)");
    const Node pull = e["y"].as(canon::pull);
    replace(e["y"]).with(pull);
    const Node old_push(e.graph, e.graph.snapshot().outputs()[1]);
    const Node push = old_push.as(canon::push);
    replace(old_push).with(push);
    COMPARE_TEXT(e.commit().failure, "");
    QCOMPARE(e.graph.snapshot().inputs(), (std::vector{e.written["x"], pull.id()}));
    QCOMPARE(e.graph.snapshot().outputs().at(1), push.id());
    COMPARE_TEXT(pull.name() + push.name(), "in1out1");
  }

  void a_new_node_takes_over_the_quantisation() {
    Written written("Abs(i8[2])");
    NodeData abs = written.graph[1];
    abs.results[0].quantization = std::make_shared<Quantization>(Quantization{{0.5F}, {3}});
    written.graph.put(1, std::make_shared<const NodeData>(abs));
    Graph graph(written.graph);
    graph.begin(1);
    const Node relu = Node(graph, 1).as(canon::relu);
    replace(Node(graph, 1)).with(relu);
    COMPARE_TEXT(graph.commit().value_or(Step{.failure = "nothing changed"}).failure, "");
    QVERIFY(relu.type() == abs.results[0]);
  }

  void several_results_are_replaced_one_by_one() {
    Editing e("s = Unpack(f32[2,3], num=2); s#1; s");
    VERIFY_MENTIONS(error_of([&] { replace(e.root).with_each({e.root.output(0)}); }), "result 1 is in use");
    VERIFY_MENTIONS(error_of([&] { create(canon::abs, {e.root}); }), "has 2 results");
    const Node copy = e.root.clone();
    replace(e.root).with(copy);
    COMPARE_TEXT(e.commit().failure, "");
    const Snapshot& graph = e.graph.snapshot();
    QVERIFY(graph[graph.outputs()[0]].operands[0] == copy.output(1).id());
    QVERIFY(graph[graph.outputs()[1]].operands[0] == copy.output(0).id());
    COMPARE_TEXT(e.ops(), "Unpack");
  }

  void a_better_known_type_flows_downstream() {
    Editing e("root = Reshape(f32[6], i32[2]); t = Tanh(root); t");
    e.root.set_input(1, Tensor::indices({2, 3}));
    COMPARE_TEXT(e.commit().failure, "");
    COMPARE_TEXT(to_string(e["t"].type()), "float32[2,3]");
  }

  void a_step_that_breaks_the_graph_is_kept_and_says_what_it_broke() {
    const std::vector<std::pair<void (*)(Editing&), const char*>> mistakes{
        {[](Editing& e) { replace(e.root).with(e["user"]); }, "now depends on itself"},
        {[](Editing& e) { replace(e.root).with(create(canon::reshape, {e.root, Tensor::indices({1, 2})})); },
         "read float32[2] and now reads float32[1,2]"},
        {[](Editing& e) { replace(e.root).with(e.root.as(canon::cast, {{"dtype", DType::f64}})); },
         "now reads float64[2]"},
        {[](Editing& e) { replace(e.root).with(e.root.as(canon::add)); }, "it takes (x y), but has 1"},
        {[](Editing& e) { e.root.set("slope", 1); }, "'slope' is not implemented"},
        {[](Editing& e) { e.root.set_input(0, Value()); }, "its operand 'x' is missing"},
        {[](Editing& e) { e["x"].set("index", 1); }, "input 0 is no longer 'in0'"},
        {[](Editing& e) { erase(e["user"].output().users().front()); }, "output 0 is no longer 'out0'"},
    };
    for (const auto& [make, message] : mistakes) {
      Editing e("x = f32[2]; root = Tanh(x); user = Neg(root); user");
      make(e);
      const Step step = e.commit();
      VERIFY_MENTIONS(step.failure, message);
      QVERIFY(!step.changes.empty());
    }
  }

  void a_new_node_is_in_the_region_of_its_root() {
    Graph graph(nested());
    graph.begin(4);
    const Node abs = Node(graph, 4).as(canon::abs);
    replace(Node(graph, 4)).with(abs);
    COMPARE_TEXT(graph.commit().value_or(Step{.failure = "nothing changed"}).failure, "");
    QCOMPARE(abs.data().region.owner, 1U);
    QCOMPARE(graph.snapshot().inputs({.owner = 1}), std::vector<NodeId>{3});
  }

  void a_region_sees_only_its_arguments() {
    Graph graph(nested());
    graph.begin(4);
    Node(graph, 4).set_input(0, Node(graph, 0));
    VERIFY_MENTIONS(graph.commit().value_or(Step()).failure, "in another region");
  }

  void a_region_dies_with_its_owner() {
    Graph graph(nested());
    graph.begin(1);
    replace(Node(graph, 1)).with(Node(graph, 0));
    COMPARE_TEXT(graph.commit().value_or(Step{.failure = "nothing changed"}).failure, "");
    QCOMPARE(graph.snapshot().ids(), (std::vector<NodeId>{0, 2}));
  }

  void the_text_form_indents_regions() {
    COMPARE_TEXT(to_text(nested()),
                 "pull_0 = canon.Pull(index=0) : float32[2]  # x\n"
                 "repeat_1 = test.Repeat(pull_0) : float32[2]  # y\n"
                 "region 0 {\n"
                 "  pull_3 = canon.Pull(index=0) : float32[2]  # x\n"
                 "  tanh_4 = canon.Tanh(pull_3) : float32[2]  # y\n"
                 "  push_5 = canon.Push(tanh_4, index=0)  # z\n"
                 "}\n"
                 "push_2 = canon.Push(repeat_1, index=0)  # z\n");
  }

  void the_text_form_leaves_out_defaults_and_shows_results_and_problems() {
    const Written written("s = Unpack(f32[2,?], num=2, axis=0); !Abs(s#1)");
    COMPARE_TEXT(to_text(written.graph, written.graph[1]),
                 "unpack_1 = canon.Unpack(pull_0, num=2) : float32[?], float32[?]  # n1");
    COMPARE_TEXT(to_text(written.graph, written.graph[2]),
                 "abs_2 = canon.Abs(unpack_1:1) : float32[?]  # n2  !! it is marked");
  }

  void inference_marks_a_contradiction_and_goes_on() {
    Written written("x = f32[3]; Add(x, f32[3]); Tanh(x)");
    NodeData x = written.graph[written["x"]];
    x.results[0].shape = Ints{2};
    written.graph.put(x.id, std::make_shared<const NodeData>(x));
    const std::vector<NodeData> changed = infer_all(written.graph);
    QCOMPARE(changed.size(), 2U);
    VERIFY_MENTIONS(changed[0].problem, "do not broadcast");
    VERIFY_MENTIONS(changed[1].problem, "it gives float32[2], but the file says float32[3]");
  }

  void a_history_has_no_step_beyond_its_ends() {
    const auto history = std::make_shared<History>(nested());
    VERIFY_MENTIONS(error_of([&] { history->step(0); }), "there is no step 0");
    VERIFY_MENTIONS(error_of([&] { Cursor(history).seek(1); }), "there is no step 1: the last is 0");
  }
};

QTEST_GUILESS_MAIN(GraphTest)
#include "graph_test.moc"
