#include <fmt/ranges.h>

#include <QTest>
#include <cmath>
#include <numeric>
#include <random>

#include "core/dialects/coco.h"
#include "core/eval/sight.h"
#include "core/ir/node.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

constexpr Int rows = 2;
constexpr Int columns = 3;
constexpr Int size = rows * columns;

/// One instruction of a program of 2×3 objects. It adds `id + 1` to its source, or reverses its rows, which cannot be
/// done in place. The first one's source is the input.
struct Instruction {
  int source = 0;
  bool reverses = false;
  Int bag = 0;
  Int offset = 0;
  bool is_by_column = false;
  Int position = 0;

  Int address(Int element) const {
    return offset + (is_by_column ? ((element % columns) * rows) + (element / columns) : element);
  }
};

std::vector<Instruction> random_program(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](Int limit) { return static_cast<Int>(random() % static_cast<unsigned>(limit)); };
  std::vector<Instruction> program;
  for (Int id = 0; id < 8; ++id) {
    program.push_back({static_cast<int>(id == 0 ? -1 : below(id)), below(2) == 0, below(4), below(3) * below(5),
                       below(4) == 0, (below(8) == 0 ? below(8) : id) * 10});
  }
  return program;
}

std::string text_of(const std::vector<Instruction>& program) {
  std::string text = "x = $f32[2,3]{10,20,30,40,50,60}";
  for (std::size_t id = 0; id < program.size(); ++id) {
    const auto& [source, reverses, bag, offset, is_by_column, position] = program[id];
    const std::string load = source < 0 ? "coco.Load(x)" : fmt::format("coco.Load(o{})", source);
    text +=
        fmt::format("; o{0} = coco.Eval({1}, bag={2}, offset={3}, layout={{{4}}}, position={5}); o{0}", id,
                    reverses ? fmt::format("Reverse({}, {{0}})", load) : fmt::format("coco.Add({}, {})", load, id + 1),
                    bag, offset, is_by_column ? "1,0" : "0,1", position);
  }
  return text;
}

/// The plainest machine that docs/coco.md describes: buffers full of NaN, and one instruction after the other.
std::vector<Tensor> run_on_buffers(const std::vector<Instruction>& program) {
  std::vector bags(4, std::vector<double>(32, NAN));
  const auto load = [&](const Instruction& object) {
    std::vector<double> values;
    for (Int element = 0; element < size; ++element) values.push_back(bags[object.bag][object.address(element)]);
    return values;
  };
  std::vector<std::size_t> order(program.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t id) { return program[id].position; });
  for (const std::size_t id : order) {
    const Instruction& target = program[id];
    std::vector<double> values{10, 20, 30, 40, 50, 60};
    if (target.source >= 0) {
      const Instruction& source = program[target.source];
      const bool is_in_step = !target.reverses && source.bag == target.bag && source.offset == target.offset &&
                              source.is_by_column == target.is_by_column;
      if (!is_in_step) std::fill_n(bags[target.bag].begin() + target.offset, size, NAN);
      values = load(source);
    }
    for (Int element = 0; element < size; ++element) {
      bags[target.bag][target.address(element)] =
          target.reverses ? values[(element + columns) % size] : values[element] + static_cast<double>(id + 1);
    }
  }
  std::vector<Tensor> outputs;
  outputs.reserve(program.size());
  for (const Instruction& object : program) outputs.push_back(Tensor::of(DType::f32, {rows, columns}, load(object)));
  return outputs;
}

/// What each read of the graph finds, as text.
std::map<Use, std::string> sights_of(const coco::Storage& storage) {
  std::map<Use, std::string> sights;
  for (const auto& [number, bag] : storage.bags()) {
    for (const coco::Read& read : bag.reads) {
      const coco::Sight sight(storage, read);
      sights[read.use] = sight.is_intact() ? "" : fmt::format("{} {}", sight.writers(), sight.fault());
    }
  }
  return sights;
}

}  // namespace

class StorageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_interpreter_finds_what_real_buffers_hold() {
    for (unsigned seed = 0; seed < 2000; ++seed) {
      const std::vector<Instruction> program = random_program(seed);
      const Written written(text_of(program));
      const std::string fault = disagreement(outputs_of(written.graph, written.given), run_on_buffers(program), 0);
      QVERIFY2(fault.empty(), fmt::format("{}: {}", text_of(program), fault).c_str());
    }
  }

  void an_update_names_every_read_that_a_step_spoils_or_mends() {
    int changed = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
      const Written written(text_of(random_program(seed)));
      Graph graph(written.graph);
      coco::Storage storage(graph.snapshot());
      std::mt19937 random(seed);
      for (int number = 0; number < 20; ++number) {
        const std::map<Use, std::string> before = sights_of(storage);
        const Node eval(graph, written[fmt::format("o{}", random() % 8)]);
        graph.begin(eval.id());
        const auto choice = static_cast<Int>(random() % 4);
        const Node tree = eval.input(0).producer();
        switch (random() % 5) {
          case 0: eval.set("bag", choice); break;
          case 1: eval.set("offset", choice * 3); break;
          case 2: eval.set("position", choice * 25); break;
          case 3: eval.set("layout", Ints{choice % 2, 1 - (choice % 2)}); break;
          default: replace(tree).with(create(op_named(choice < 2 ? "coco.Softmax" : "coco.Relu"), {tree}));
        }
        const std::optional<Step> step = graph.commit();
        if (!step) continue;
        COMPARE_TEXT(step->failure, "");
        const std::set<coco::Read> touched = storage.update(*step);
        const std::map<Use, std::string> after = sights_of(coco::Storage(graph.snapshot()));
        QVERIFY(sights_of(storage) == after);
        for (const auto& [use, sight] : after) {
          if (sight == before.at(use)) continue;
          ++changed;
          QVERIFY2(touched.contains(storage.read(use)), sight.c_str());
        }
      }
    }
    QVERIFY(changed > 1000);
  }

  void objects_alias_their_bag_data() {
    QTest::addColumn<QByteArray>("expected");
    const auto row = [](const char* graph, const char* expected) { QTest::newRow(graph) << QByteArray(expected); };
    row("coco.View(coco.Copy($f32[2,3]{..}, layout={1,0}), shape={6})", "f32[6]{1,4,2,5,3,6}");
    row("coco.View(coco.Copy($f32[6]{..}), shape={2,3}, layout={1,0})", "f32[2,3]{1,3,5,2,4,6}");
    row("coco.View(coco.Copy($i32[3]{..}, offset=1), shape={5})", "i32[5]{-1,1,2,3,-1}");
    row("coco.View(coco.Copy($f32[2]{..}, offset=2), coco.Copy($f32[2]{7,8}, position=1), offset=1, shape={2})",
        "f32[2]{8,1}");
    row("coco.Shuffle(coco.Copy($f32[2,2]{..}, layout={1,0}), $f32[3]{7,8,9}, bag=1, position=1, shape={6}, "
        "starts={0,1}, lengths={2,1}, steps={2,1})",
        "f32[6]{1,3,8,2,4,9}");
    row("coco.Copy($i32[1]{0}); coco.Copy($u8[2]{1,1}, position=1)", "i32[1]{257}; u8[2]{1,1}");
    row("a = coco.Copy($i32[4]{..}); coco.Shuffle(a, position=1, shape={2}, starts={0}, lengths={2}, steps={0})",
        "i32[2]{1,2}");
    row("a = coco.Copy($i32[4]{..}); coco.Shuffle(a, position=1, shape={2}, starts={1}, lengths={2}, steps={0})",
        "i32[2]{-1,3}");
  }
  void objects_alias_their_bag() {
    QFETCH(QByteArray, expected);
    const Written written(QTest::currentDataTag());
    COMPARE_TEXT(disagreement(outputs_of(written.graph, written.given), tensors(expected.constData()), 0), "");
  }

  void an_object_that_cannot_be_is_refused_data() {
    QTest::addColumn<QByteArray>("expected");
    const auto row = [](const char* graph, const char* expected) { QTest::newRow(graph) << QByteArray(expected); };
    row("coco.Copy($f32[2]{0}, layout={0,1})", "does not order the axes");
    row("coco.Copy($f32[2]{0}, position=-1)", "its position is -1");
    row("coco.View($f32[2]{0}, shape={2})", "is not there");
    row("coco.View(coco.Copy($f32[2]{0}), shape={-1})", "is not a shape");
    row("coco.Shuffle($f32[2]{0}, shape={2}, starts={0}, lengths={2})", "a start, a length and a step");
    row("coco.Shuffle($f32[2]{0}, shape={3}, starts={0}, lengths={2}, steps={0})", "do not fill 3");
    row("coco.Shuffle($f32[2]{0}, shape={1}, starts={0}, lengths={2}, steps={0})", "do not fit");
    row("coco.Shuffle($f32[3]{0}, shape={4}, starts={0}, lengths={2}, steps={2})", "go outside source 0");
    row("coco.Shuffle($f32[1]{0}, $i32[1]{0}, shape={2}, starts={0,0}, lengths={1,1}, steps={0,0})", "cannot mix");
  }
  void an_object_that_cannot_be_is_refused() {
    QFETCH(QByteArray, expected);
    const auto evaluate = [] {
      const Written written(QTest::currentDataTag());
      outputs_of(written.graph, written.given);
    };
    VERIFY_MENTIONS(error_of(evaluate), expected.constData());
  }
};

QTEST_GUILESS_MAIN(StorageTest)
#include "storage_test.moc"
