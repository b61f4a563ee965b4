#include "tests/fuzz/seeds.h"

#include "core/debugger/debugger.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "core/teaching/lesson.h"
#include "tests/dialects/tf_examples.h"
#include "tests/fuzz/trial.h"
#include "tests/support/notation.h"

namespace passlens::fuzz {
namespace {

Path in_source(std::string_view path) { return path_from(PASSLENS_SOURCE_DIR) / path; }

/// Collects what a writer writes. A case that its format cannot hold is left out.
class Collection {
 public:
  void add(std::string_view suffix, const std::function<void(const Path&)>& write) {
    const Path path = scratch_ / fmt::format("seed{}", suffix);
    if (attempt([&] { write(path); })) seeds.push_back(read_file(path));
  }

  /// The lessons' models, after a pipeline.
  void add_compiled(std::string_view suffix, const std::string& pipeline) {
    for (const Path& folder : teaching::lessons_in(in_source("resources/lessons"))) {
      add(suffix, [&](const Path& path) {
        Debugger debugger(std::make_shared<const Model>(ModelOptions{teaching::model_in(folder)}), {pipeline});
        const Compilation compilation = debugger.compile();
        suffix == ".passlens" ? debugger.record(path, compilation, {}) : debugger.export_model(path);
      });
    }
  }

  Seeds seeds;

 private:
  test::Scratch scratch_;
};

Seeds graphdefs(std::string_view suffix) {
  Collection all;
  const auto add = [&](const Snapshot& graph) {
    all.add(suffix, [&](const Path& path) { graphdef::write(path, graph); });
  };
  for (const test::Example& example : test::tf_examples) add(test::Written(example.graph).graph);
  add(test::Written("tf.While(i32[], f32[2]){tf.Less(%0, i32[]{3})}{tf.AddV2(%0, i32[]{1}); "
                    "tf.If(tf.Less(%0, i32[]{2}), %1){tf.Tanh(%0)}{tf.Neg(%0)}}")
          .graph);
  for (const Path& folder : teaching::lessons_in(in_source("resources/lessons")))
    attempt([&] { add(Model({teaching::model_in(folder)}).graph); });
  return all.seeds;
}

}  // namespace

Seeds binary_graphdefs() { return graphdefs(".pb"); }

Seeds text_graphdefs() {
  Seeds seeds = graphdefs(".pbtxt");
  // The writer never makes a call, nor a constant from a list.
  seeds.emplace_back(
      "node { name: 'c' op: 'Const' attr { key: 'value' value { tensor { dtype: DT_FLOAT float_val: [1, 2] "
      "tensor_shape { dim { size: 4 } } } } } } node { name: 'y' op: 'f' input: 'c' } "
      "library { function { signature { name: 'f' input_arg { name: 'x' } output_arg { name: 'r' } } "
      "node_def { name: 'n' op: 'Neg' input: 'x' } ret { key: 'r' value: 'n:y:0' } } }");
  for (const Path& file : teaching::entries_of(in_source("resources/examples"))) {
    if (suffix_of(file) == ".pbtxt") seeds.push_back(read_file(file));
  }
  return seeds;
}

Seeds tflite_files() {
  Collection all;
  const Snapshot sample = tflite::read(in_source("tests/dialects/tfl_sample.tflite")).graph;
  // The sample has its cases side by side. Each goes into a file of its own.
  for (NodeId output : sample.outputs()) {
    Snapshot part;
    std::map<NodeId, NodeId> copies;
    Int inputs = 0;
    for (const NodeId id : sample.post_order({&output, 1})) {
      NodeData node = sample[id];
      for (ValueId& operand : node.operands) operand.node = operand ? copies[operand.node] : no_node;
      if (node.is_boundary()) node.attributes.set("index", node.is(Category::input) ? inputs++ : 0);
      copies[id] = part.append(std::move(node));
    }
    all.add(".tflite", [&](const Path& path) { tflite::write(path, part); });
  }
  all.add_compiled(".circle", "circle");
  return all.seeds;
}

Seeds tosa_files() {
  Collection all;
  for (const auto& [key, file] : numpy::read_npz(in_source("tests/formats/tosa_sample.npz"))) {
    if (key.ends_with("/valid"))
      all.seeds.emplace_back(reinterpret_cast<const char*>(file.bytes().data()), file.size());
  }
  all.add_compiled(".tosa", "tosa");
  return all.seeds;
}

Seeds numpy_files() {
  Collection all;
  std::vector<std::pair<std::string, Tensor>> named;
  for (const Tensor& tensor : test::tensors("f32[2,3]{..}; i64[]{7}; bool[3]{1,0,1}; f16[0,2]{0}; u8[2,1,2]{..}")) {
    named.emplace_back(fmt::format("x{}", named.size()), tensor);
    all.add(".npy", [&](const Path& path) { numpy::write_npy(path, tensor); });
    all.add(".npz", [&](const Path& path) { numpy::write_npz(path, named); });
  }
  std::string foreign = all.seeds.front();
  foreign.replace(foreign.find("False"), 5, "True ").replace(foreign.find('<'), 1, ">");
  all.seeds.push_back(foreign);
  return all.seeds;
}

Seeds recordings() {
  Collection all;
  for (const char* pipeline : {"tflite", "tosa", "coco"}) all.add_compiled(".passlens", pipeline);
  return all.seeds;
}

Seeds lessons() {
  Seeds seeds;
  for (const Path& folder : teaching::lessons_in(in_source("resources/lessons"))) {
    seeds.push_back(read_file(folder / "lesson.md") + '\0');
    if (exists(folder / "exercise.txt")) seeds.back() += read_file(folder / "exercise.txt");
  }
  return seeds;
}

}  // namespace passlens::fuzz
