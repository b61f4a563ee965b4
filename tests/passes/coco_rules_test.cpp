#include <QTest>

#include "core/debugger/storage_map.h"
#include "core/passes/knobs.h"
#include "core/passes/pipelines.h"
#include "core/passes/rules/passes.h"
#include "tests/dialects/tf_examples.h"
#include "tests/support/random_graph.h"
#include "tests/support/rule_cases.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

// Pieces of graphs. `a` is in bag 1, and what is written THEN goes to bag 2.
#define A "a = coco.Eval(coco.Softmax(coco.Load(f32[2,3])), bag=1, position=10); "
#define LATER_IN_BAG_1 "; coco.Copy(f32[2], bag=1, position=90)"
#define LATER_IN_BAG_2 "; coco.Copy(f32[2], bag=2, offset=20, position=90)"
#define THEN "bag=2, position=20"
#define ROW_OF_A "coco.Shuffle(a, " THEN ", shape={3}, starts={3}, lengths={3}, steps={0})"

const std::vector<RuleCase> cases{
    {"ConvertAdd", "Add(f32[2], 1)", "-> Load Load Add Eval"},
    {"ConvertConv2D", "Conv2D(f32[1,2,2,1], f32[1,1,1,1]{2})", "-> Load Conv2D Eval"},
    {"ConvertRelu", "root = Relu(f32[2]); coco.Eval(root)", "it is part of a tree already"},
    {"ConvertRelu", "x = f32[2]; root = Relu(x); x", "nothing reads it"},
    {"ConvertRelu", "If(Less(f32[], 0), f32[2]){root = Relu(%0); root}{%0}", "it is inside a region"},
    {"StoreOtherOp", "Erf(f32[2])", "-> Load Erf Eval"},
    {"StoreOtherOp", "s = Split(i32[]{0}, f32[3], count=3); s; s#2", "-> Load Split Eval Eval"},
    {"ConvertReshape", "Reshape(f32[2,3], {3,2})", "-> Copy View"},
    {"ConvertReshape", "Reshape(f32[?,3], {-1})", "a size is not known"},
    {"ConvertReshape", "Reshape(f32[0,3], {0})", "it has no elements"},
    {"ConvertTranspose", "Transpose(f32[2,3,4], {2,0,1})", "-> Copy View"},
    {"ConvertConcat", "Concat(f32[2,3,2], f32[2,1,2], axis=-2)", "-> Shuffle"},
    {"ConvertConcat", "Concat(coco.Copy(f32[2,3], layout={1,0}), f32[2,1], axis=1)",
     "an operand is not stored in row-major order"},
    {"ConvertSlice", "Slice(f32[2,4,3], {0,1,0}, {2,2,3})", "-> Shuffle"},
    {"ConvertSlice", "Slice(f32[2,4], {1,1}, {1,2})", "it does not cut along one axis"},
    {"ConvertSlice", "Slice(f32[4], i32[1], {2})", "where it begins is not a constant"},

    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Relu(root), " THEN ")", "-> Load Softmax Relu Eval"},
    {"MergeTree", "root = coco.Load(f32[2]); coco.Eval(root)", "it does not load the result of an Eval"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Relu(root), " THEN "); a", "the object has another use"},
    {"MergeTree", "root = coco.Load(coco.Eval(Split(i32[]{0}, f32[2], count=2))); coco.Eval(coco.Relu(root), " THEN ")",
     "the tree has another result or use"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Softmax(root), " THEN ")",
     "its reader does not take it element by element"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Add(root, f32[2,2,3]), " THEN ")",
     "its reader does not take it element by element"},
    {"MergeTree",
     A "root = coco.Load(coco.Eval(coco.Load(a), " THEN
       ")); coco.Eval(coco.Relu(root), bag=3, position=99)" LATER_IN_BAG_1,
     "a bag that the tree reads is written again"},

    {"RemoveCopy", A "root = coco.Copy(a, " THEN ", offset=4); coco.View(root, bag=2, offset=5, shape={4})",
     "-> Load Softmax Eval View"},
    {"RemoveCopy", "coco.Copy(coco.Copy(f32[1,3]), " THEN ", layout={1,0})", "-> Copy"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ", layout={1,0})", "it converts the layout"},
    {"RemoveCopy", "coco.Copy(f32[2])", "its source is not in a bag"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ")" LATER_IN_BAG_1, "the bag of its source is written again"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ")" LATER_IN_BAG_2, "its bag is shared"},
    {"CopyFromOrigin", "coco.Copy(coco.Copy(f32[2,3], layout={1,0}), " THEN ")", "-> Copy"},
    {"CopyFromOrigin", A "coco.Copy(a, " THEN ")", "its source is not a Copy"},
    {"CopyFromOrigin", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=99)" LATER_IN_BAG_1,
     "the bag of the origin is written again"},
    {"SliceInPlace", A ROW_OF_A, "-> Load Softmax Eval View"},
    {"SliceInPlace", A "coco.Shuffle(a, " THEN ", shape={2}, starts={0}, lengths={1}, steps={3})",
     "it takes more than one run"},
    {"ConcatenateInPlace",
     A "coco.Shuffle(coco.Copy(f32[2]), a, " THEN ", shape={8}, starts={0,0}, lengths={2,6}, steps={2,6})",
     "-> Copy Load Softmax Eval View"},
    {"ConcatenateInPlace", A "coco.Shuffle(a, a, " THEN ", shape={12}, starts={0,0}, lengths={3,3}, steps={3,3})",
     "its sources are interleaved"},
    {"ConcatenateInPlace", A "coco.Shuffle(a, a, " THEN ", shape={12}, starts={0,0}, lengths={6,6}, steps={6,6})",
     "a source is not a whole bag of its own"},
    {"ConcatenateInPlace", A ROW_OF_A, "a source is not a whole bag of its own"},

    {"DropUnseenSources", A "coco.View(a, coco.Copy(f32[2], bag=1, offset=6), bag=1, offset=6, shape={2})",
     "-> Copy View"},
    {"DropUnseenSources", "coco.View(coco.View(coco.Copy(f32[4]), shape={2,2}), shape={4,1})", "-> Copy View"},
    {"DropUnseenSources", "coco.View(coco.Copy(f32[4]), shape={2,2})", "it sees each of its sources"},
    {"DropUnreadSources", A "coco.Shuffle(a, f32[2], " THEN ", shape={2}, starts={0,0}, lengths={0,2}, steps={0,2})",
     "-> Shuffle"},
    {"DropUnreadSources", A ROW_OF_A, "it reads each of its sources"},
    {"TrimBag", "root = coco.Copy(f32[4], offset=3); coco.View(root, offset=4, shape={2})", "-> Copy View"},
    {"TrimBag", "coco.Copy(f32[4])", "its bag is used from the beginning"},

    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=30)", "-> Load Softmax Eval Copy Copy"},
    {"ShareBag", A "coco.Copy(a, " THEN ")", "every earlier bag is still in use"},
    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=30); a", "every earlier bag is still in use"},
    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=1, position=30)", "it is not the first to write its bag"},
};

std::string lowered(const char* graph) {
  const Run run(Written(graph).graph, builtin_pipeline("coco"));
  const triage::Report report = checked(run);
  return report.verdict() == "agrees" ? ops_of(run.graph) : report.summary(run.history->size());
}

StorageMap map_of(const Snapshot& graph) { return StorageMap(coco::Storage(graph)); }

}  // namespace

class CocoRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_rule_fires_or_declines_data() {
    QTest::addColumn<int>("index");
    for (int index = 0; index < std::ssize(cases); ++index) QTest::addRow("%d %s", index, cases[index].rule) << index;
  }
  void each_rule_fires_or_declines() {
    QFETCH(int, index);
    COMPARE_TEXT(outcome_of(cases[index], "coco"), cases[index].outcome);
  }

  void no_rule_or_reason_is_left_untested() {
    std::vector<RuleCase> all = cases;
    std::string chain = "x = coco.Load(f32[2]); ";
    for (int i = 0; i < 32; ++i) chain += "x = coco.Tanh(x); ";
    chain += "root = coco.Load(coco.Eval(x)); coco.Eval(coco.Relu(root), " THEN ")";
    all.push_back({"MergeTree", chain.c_str(), "the tree is large enough"});
    COMPARE_TEXT(outcome_of(all.back(), "coco"), all.back().outcome);

    // The notation can say neither a quantisation, nor more of a shape than the operands tell.
    const auto answer = [](const char* text, const Type& type) {
      Written written(text);
      NodeData root = written.graph[written.root()];
      root.results = {type};
      written.graph.put(root.id, std::make_shared<const NodeData>(root));
      const std::vector<Answer> answers = why_not(builtin_pipeline("coco"), written.graph, root.id);
      return std::ranges::find(answers, "ConvertTranspose", &Answer::rule)->outcome.reason;
    };
    const auto steps = std::make_shared<const Quantization>(Quantization{{1}, {0}});
    all.push_back({"ConvertTranspose", "Transpose(i8[2,2], {1,0})", "it is quantised"});
    COMPARE_TEXT(answer(all.back().graph, {DType::i8, Ints{2, 2}, steps}), all.back().outcome);
    all.push_back({"ConvertTranspose", "Transpose(f32[2,2], i32[2])", "the permutation is not a constant"});
    COMPARE_TEXT(answer(all.back().graph, {DType::f32, Ints{2, 2}}), all.back().outcome);
    COMPARE_TEXT(
        left_untested(all, {"lower_to_coco.cpp", "coco_trees.cpp", "coco_copies.cpp", "coco_storage.cpp"}, "coco"), "");
  }

  void a_model_with_channels_first_converts_its_layout_at_both_ends() {
    COMPARE_TEXT(lowered("tf.Relu(tf.Conv2D(f32[1,3,4,5], f32[2,2,3,2]{~}, strides={1,1,1,1}, padding='VALID', "
                         "data_format='NCHW'))"),
                 "Copy View Load Conv2D Relu Eval Copy View");
  }

  void a_reshape_costs_no_copy() { COMPARE_TEXT(lowered("Reshape(Softmax(f32[2,3]), {6})"), "Load Softmax Eval View"); }

  void a_slice_of_a_concatenation_leaves_neither_the_other_part_nor_its_room() {
    const char* graph = "Slice(Concat(Softmax(f32[5,3]), Tanh(f32[2,3]), axis=0), {5,0}, {1,3})";
    COMPARE_TEXT(lowered(graph), "Load Tanh Eval View");
    QCOMPARE(map_of(Run(Written(graph).graph, builtin_pipeline("coco")).graph).peak_bytes, 2 * 3 * 4);
  }

  void a_chain_needs_two_bags_and_a_chain_of_residual_blocks_three() {
    for (const auto& [layer, bags] :
         {std::pair("x = Softmax(x); ", 2), std::pair("x = Add(Softmax(Softmax(Softmax(x))), x); ", 3)}) {
      const Written written(fmt::format("x = f32[10]; {0}{0}{0}{0}{0}x", layer));
      QCOMPARE(map_of(Run(written.graph, builtin_pipeline("coco")).graph).peak_bytes, bags * 40);
      const Pipeline unshared = with_knobs(builtin_pipeline("coco"), {{"UseShareBagPass", false}});
      QCOMPARE(map_of(Run(written.graph, unshared).graph).bags.size(), bags == 2 ? 5U : 15U);
    }
  }

  void a_loop_stays_as_it_is_between_two_objects() {
    const Written written(
        "w = While(i32[]{0}, Softmax(f32[2])){Less(%0, i32[]{3})}{Add(%0, i32[]{1}); Tanh(%1)}; "
        "Softmax(w#1)");
    const Run run(written.graph, pipeline_of(passes::lower_to_coco().rules));
    COMPARE_TEXT(checked(run).verdict(), "agrees");
    for (const NodeId id : run.graph.ids())
      QVERIFY(run.graph[id].region == RegionId() || run.graph[id].op->dialect() != "coco");
    VERIFY_MENTIONS(ops_of(run.graph), "Load Softmax Eval While Eval Load Softmax Eval");
  }

  void every_tf_op_computes_what_tensorflow_does() {
    for (const auto& [graph, outputs] : tf_examples) {
      const Written written(graph);
      const Run run(written.graph, builtin_pipeline("coco"));
      const std::string fault =
          run.compilation.ending.message + disagreement(outputs_of(run.graph, written.given), tensors(outputs), 1e-6);
      QVERIFY2(fault.empty(), fmt::format("{}: {}", graph, fault).c_str());
    }
  }

  void random_graphs_agree_whatever_is_turned_off_or_skipped() {
    const Pipeline whole = builtin_pipeline("coco");
    const std::vector<Knob> knobs = knobs_of(whole);
    for (int seed = 0; seed < 150; ++seed) {
      Knobs settings;
      for (std::size_t i = seed; seed % 3 == 1 && i < seed + knobs.size(); i += 7)
        settings[knobs[i % knobs.size()].name] = false;
      const Snapshot graph = random_tf_graph(seed);
      const int steps = Run(graph, whole).history->size();
      std::multiset<int> skipped;
      for (int number = steps; seed % 3 == 2 && number > steps / 2; number -= 4) skipped.insert({number, number});
      const Run run(graph, with_knobs(whole, settings), skipped);
      const triage::Report report = checked(run);
      QVERIFY2(report.verdict() == "agrees", fmt::format("seed {}: {} {}", seed, report.summary(run.history->size()),
                                                         report.findings.empty() ? "" : report.findings[0].message)
                                                 .c_str());
    }
  }
};

QTEST_GUILESS_MAIN(CocoRulesTest)
#include "coco_rules_test.moc"
