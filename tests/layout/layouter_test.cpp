#include "core/layout/layouter.h"

#include <QTest>

#include "core/passes/compiler.h"
#include "core/passes/pipelines.h"
#include "tests/support/builder.h"
#include "tests/support/random_graph.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::layout;

namespace {

std::shared_ptr<History> compiled(const Snapshot& graph) {
  return test::Run(graph, builtin_pipeline("tflite")).history;
}

/// Residual blocks that all read one mask, which is therefore a hub.
Snapshot deep_network(int blocks) {
  test::Builder b("tf");
  ValueId x = b.input("x", {1, 4});
  const ValueId mask = b.input("mask", {1, 4});
  for (int i = 0; i < blocks; ++i) {
    const ValueId dense = b.op("tf.MatMul", {x, b.op("tf.Identity", {b.weights({4, 4})})});
    const ValueId relu =
        b.op("tf.Relu", {b.op("tf.Mul", {b.op("tf.BiasAdd", {dense, b.weights({4})}), b.weights({4})})});
    x = b.op("tf.AddV2", {x, b.op("tf.Mul", {relu, mask})});
  }
  return b.outputs({x});
}

/// Towers side by side, so that most edges end in stubs.
Snapshot wide_network(int towers) {
  test::Builder b("tf");
  const ValueId x = b.input("x", {1, 2});
  std::vector<ValueId> tops;
  for (int i = 0; i < towers; ++i) tops.push_back(b.op("tf.Relu", {b.op("tf.Mul", {x, b.scalar(i + 2)})}));
  tops.push_back(b.constant(Tensor::scalar(1, DType::i32)));
  return b.outputs({b.op("tf.ConcatV2", tops)});
}

Scene whole_scene(Layouter& layouter, int step) {
  layouter.show(step);
  while (layouter.extend(64)) {
  }
  return layouter.scene();
}

struct Drawn {
  Mark mark;
  Rect rect;
};

std::map<NodeId, Drawn> nodes_drawn(const Scene& scene, Side side) {
  std::map<NodeId, Drawn> drawn;
  for (const auto& [piece, rect] : scene.strips) {
    for (const Box& box : piece->boxes) {
      if (!box.is_stub && box.faces[side].node)
        drawn[box.faces[side].node->id] = {box.faces[side].mark, box.rect.moved({rect.x, rect.y})};
    }
  }
  return drawn;
}

bool overlap(const Rect& a, const Rect& b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/// What is wrong with one side of a scene, held against the graph that it should show.
std::string fault_in(const Scene& scene, Side side, const Snapshot& graph) {
  std::map<NodeId, int> times_drawn;
  for (std::size_t i = 0; i < scene.strips.size(); ++i) {
    const Piece& piece = *scene.strips[i].piece;
    for (const Box& box : piece.boxes) {
      if (std::ranges::count_if(piece.boxes, [&](const Box& other) { return overlap(box.rect, other.rect); }) > 1)
        return "boxes overlap";
      const Face& face = box.faces[side];
      if (box.is_stub && face.node && !graph.contains(face.node->id)) return "a stub leads nowhere";
      if (box.is_stub || !face.node || face.mark == Mark::ghost) continue;
      if (face.node != graph.version(face.node->id)) return fmt::format("node {} is stale", face.node->id);
      ++times_drawn[face.node->id];
    }
    const auto shown_keys = [&](const std::vector<Port>& ports) {
      std::set<NodeId> keys;
      for (const Port& port : ports) {
        if (port.is_shown[side]) keys.insert(port.key);
      }
      return keys;
    };
    const std::vector<Port> next =
        i + 1 < scene.strips.size() ? scene.strips[i + 1].piece->entries : std::vector<Port>();
    if (shown_keys(piece.exits) != shown_keys(next))
      return fmt::format("an edge ends between pieces {} and {}", i, i + 1);
  }
  for (const NodeId id : graph.ids()) {
    if (!graph[id].is(Category::constant) && times_drawn[id] != 1)
      return fmt::format("node {} is drawn {} times", id, times_drawn[id]);
  }
  return {};
}

}  // namespace

class LayouterTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void both_sides_show_their_graph_however_a_step_is_reached() {
    for (int seed = 0; seed <= 12; ++seed) {
      const auto history = compiled(seed == 0   ? deep_network(60)
                                    : seed == 1 ? wide_network(150)
                                                : test::random_tf_graph(seed));
      Layouter layouter(history);
      Random random(seed);
      int step = 0;
      for (int move = 0; move < (seed <= 1 ? 300 : 40); ++move) {
        step = move % 8 == 0 ? static_cast<int>(random.below(history->size() + 1))
                             : step + static_cast<int>(random.below(5)) - 2;
        step = std::clamp(step, 0, history->size());
        const Scene scene = whole_scene(layouter, step);
        const std::string fault = fault_in(scene, before, Cursor(history, std::max(step - 1, 0)).graph()) +
                                  fault_in(scene, after, Cursor(history, step).graph());
        QVERIFY2(fault.empty(), fmt::format("seed {}, step {}: {}", seed, step, fault).c_str());
      }
    }
  }

  void a_fusion_is_marked_and_takes_the_slot_of_what_it_replaces() {
    test::Builder b("tf");
    const ValueId sum = b.op("tf.AddV2", {b.input("a", {4}), b.input("b", {4})});
    const auto history = compiled(b.outputs({b.op("tf.Relu", {sum})}));
    const Step& step = history->step(history->size());
    QCOMPARE(step.rule, "FuseRelu");
    Layouter layouter(history);
    const Scene scene = whole_scene(layouter, history->size());
    const auto was = nodes_drawn(scene, before);
    const auto is = nodes_drawn(scene, after);
    const NodeId relu = step.main_edit().subject.node;
    const NodeId fused = step.main_edit().other.node;
    const NodeId add = history->latest(relu)->operands[0].node;
    QCOMPARE(was.at(relu).mark, Mark::replaced);
    QCOMPARE(was.at(add).mark, Mark::dead);
    QCOMPARE(is.at(add).mark, Mark::ghost);
    QCOMPARE(is.at(fused).mark, Mark::created);
    QCOMPARE(is.at(Cursor(history, history->size()).graph().outputs()[0]).mark, Mark::rewired);
    QCOMPARE(is.at(fused).rect.y, was.at(relu).rect.y);
    QCOMPARE(scene.anchor.y, was.at(relu).rect.y);
  }

  void a_step_lays_out_only_its_own_neighbourhood() {
    const auto history = compiled(deep_network(200));
    Layouter layouter(history);
    const Scene first = whole_scene(layouter, 500);
    const Scene second = whole_scene(layouter, 501);
    QVERIFY(first.strips.size() > 30);
    QCOMPARE(second.strips.size(), first.strips.size());
    std::size_t redone = 0;
    for (std::size_t i = 0; i < first.strips.size(); ++i)
      redone += first.strips[i].piece != second.strips[i].piece ? 1 : 0;
    QVERIFY(redone >= 1 && redone <= 4);
  }

  void the_pieces_in_view_come_first() {
    Layouter layouter(compiled(deep_network(200)));
    const Scene scene = layouter.show(700);
    QVERIFY(scene.strips[scene.strip_at(scene.anchor.y)].piece != nullptr);
    QVERIFY(std::ranges::count_if(scene.strips, [](const Scene::Strip& strip) { return strip.piece != nullptr; }) <= 5);
  }

  void a_distant_part_can_be_laid_out_before_the_rest() {
    Layouter layouter(compiled(deep_network(200)));
    layouter.show(0);
    int built = 0;
    while (layouter.extend_within(20, 22)) ++built;
    QCOMPARE(built, 3);
    const Scene scene = layouter.scene();
    QVERIFY(scene.strips[20].piece && scene.strips[22].piece && !scene.strips[10].piece);
    QVERIFY(!layouter.is_complete());
    layouter.extend(scene.strips.size());
    QVERIFY(layouter.is_complete());
  }

  void thousands_of_different_pieces_keep_their_ports_at_the_edges() {
    Dot dot;
    Random random(3);
    for (int piece = 0; piece < 1500; ++piece) {
      // A chain from port to port, with sources at its side. Every third has no ports, which shifts dot's counters.
      Sketch sketch{.shapes = {{1, 1, piece % 3 == 0 ? Sketch::Rank::any : Sketch::Rank::first}}};
      const auto length = static_cast<std::uint32_t>(2 + random.below(4));
      for (std::uint32_t i = 1; i <= length; ++i) {
        sketch.shapes.push_back(
            {40, 20 + piece, i == length && piece % 3 != 0 ? Sketch::Rank::last : Sketch::Rank::any});
        sketch.edges.push_back({i - 1, i});
      }
      for (std::uint32_t i = 1; i <= 3; ++i) {
        sketch.shapes.push_back({40, 20});
        sketch.edges.push_back({length + i, i == 1 ? 1 : length + i - 1});
      }
      const std::vector<Point>& centres = dot.lay_out(sketch).centres;
      const auto [top, bottom] = std::ranges::minmax_element(centres, {}, &Point::y);
      QVERIFY(piece % 3 == 0 || (top == centres.begin() && bottom == centres.begin() + length));
    }
  }

  void a_very_wide_graph_is_drawn_with_stubs() {
    const auto history = std::make_shared<History>(wide_network(600));
    Layouter layouter(history);
    const Scene scene = whole_scene(layouter, 0);
    QCOMPARE(fault_in(scene, after, history->initial()), "");
    for (const Scene::Strip& strip : scene.strips) QVERIFY(strip.piece->wires.size() < 400);
  }
};

QTEST_GUILESS_MAIN(LayouterTest)
#include "layouter_test.moc"
