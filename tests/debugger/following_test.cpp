#include <fmt/ranges.h>

#include <QTest>

#include "core/debugger/breakpoint.h"
#include "core/debugger/lifetime.h"
#include "core/debugger/node_history.h"
#include "core/debugger/step_diff.h"
#include "core/debugger/step_filter.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"
#include "core/layout/layouter.h"
#include "core/passes/pipelines.h"
#include "tests/support/random_graph.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

using Steps = std::vector<int>;
using Kind = Breakpoint::Kind;

// The nodes are in0 0, neg 1, neg 2, abs 3, exp 4, and the output 5, called n1 to n4. Step 1 cancels the negations.
// Step 2 makes neg 6 and square 7 for the abs. Step 3 replaces the exp with tanh 8 of the input, which leaves both
// dead.
constexpr std::string_view script =
    "rule('Cancel', 'tfl.NEG', function(n) if n:input(1):is('tfl.NEG') then replace(n):with(n:input(1):input(1)) end "
    "end)\n"
    "rule('Expand', 'tfl.ABS', function(n) replace(n):with(create('tfl.SQUARE', { create('tfl.NEG', { n:input(1) }) "
    "})) end)\n"
    "rule('Absorb', 'tfl.EXP', function(n) replace(n):with(create('tfl.TANH', { n:input(1):input(1):input(1) })) end)";

std::string told(const std::vector<NodeHistory::Event>& events) {
  std::string text;
  for (const NodeHistory::Event& event : events) text += fmt::format("{} {}; ", event.step, event.text);
  return text;
}

/// Each line's sign and label.
std::string outline(const std::vector<DiffLine>& lines) {
  std::string text;
  for (const DiffLine& line : lines)
    text += fmt::format("{}{};", static_cast<char>(line.kind), line.text.substr(0, line.text.find(' ')));
  return text;
}

std::multiset<std::string> lines_of(const Snapshot& graph) {
  std::multiset<std::string> lines;
  for (const NodeId id : graph.ids()) lines.insert(to_text(graph, graph[id]));
  return lines;
}

}  // namespace

class FollowingTest : public QObject {
  Q_OBJECT

  const Run run_{with_types(Written("EXP(ABS(NEG(NEG(f32[2]))))").graph), scripted(script)};
  const History& history_ = *run_.history;

 private Q_SLOTS:
  void initTestCase() { COMPARE_TEXT(run_.rules(), "Cancel Expand Absorb"); }

  void a_trail_leads_through_replacements_both_ways() {
    for (const NodeId start : {3, 7}) {
      const Trail trail(history_, {start});
      QCOMPARE(trail.value_at(0).node, 3);
      QCOMPARE(trail.value_at(2).node, 7);
      QVERIFY(!trail.value_at(3));
      QCOMPARE(trail.nearest_at(3).node, 8);
      QCOMPARE(trail.steps(), Steps({1, 2, 3}));
    }
    QCOMPARE(Trail(history_, {2}).value_at(3).node, 0);
    QCOMPARE(Trail(history_, {0}).steps(), Steps());
  }

  void a_helper_is_no_value_before_it_is_made() {
    const Trail trail(history_, {6});
    QCOMPARE(trail.first_step(), 2);
    QVERIFY(!trail.value_at(1));
    QCOMPARE(trail.nearest_at(1).node, 3);
  }

  void a_node_that_came_and_went_in_one_step_is_on_no_trail() {
    const Run run(with_types(Written("ABS(f32[2])").graph),
                  scripted("rule('Twice', 'tfl.ABS', function(n) local draft, last = n:as('tfl.NEG'), n:as('tfl.EXP') "
                           "replace(draft):with(last) replace(n):with(last) end)"));
    COMPARE_TEXT(told(history_of(*run.history, {4}).events), "0 tfl.ABS 'n1'; 1 becomes exp_4; ");
  }

  void a_history_goes_from_the_file_to_the_end() {
    COMPARE_TEXT(told(history_of(history_, {7}).events),
                 "0 tfl.ABS 'n3'; 1 now reads pull_0; 2 becomes square_7; 3 merges into tanh_8; ");
    const NodeHistory last = history_of(history_, {8});
    QVERIFY(std::ranges::is_permutation(last.events.back().origins, std::vector<NodeId>{4, 6, 7}));
    QCOMPARE(last.ancestors.at(6).step, 2);
    QCOMPARE(last.from_file, std::vector<NodeId>({3, 4}));
  }

  void breakpoints_stop_where_their_subject_is_rewritten() {
    const auto hits = [&](Kind kind, const char* subject) { return hits_of({kind, subject}, history_, 3, {}); };
    QCOMPARE(hits(Kind::pass, "rules.lua"), Steps({1}));
    QCOMPARE(hits(Kind::rule, "Expand"), Steps({2}));
    QCOMPARE(hits(Kind::op, "tfl.NEG"), Steps({1, 2, 3}));
    QCOMPARE(hits(Kind::op, "tfl.EXP"), Steps({3}));
    QCOMPARE(hits(Kind::node, "n3"), Steps({2, 3}));
    QCOMPARE(hits(Kind::node, "n"), Steps());
    QCOMPARE(hits(Kind::verdict, "differs"), Steps());
    const triage::Report report = checked(run_);
    QCOMPARE(hits_of({Kind::verdict, "differs"}, history_, 3, report), Steps({2}));
    QCOMPARE(hits_of({Kind::verdict, "bad"}, history_, 2, report), Steps({2}));
  }

  void a_filter_wants_every_word() {
    const auto steps = [&](const char* text, ValueId touching = {}) {
      return filter_steps(history_, 3, {text, touching});
    };
    QCOMPARE(steps(" "), Steps({1, 2, 3}));
    QCOMPARE(steps("EXP"), Steps({2, 3}));
    QCOMPARE(steps("exp tanh_8"), Steps({3}));
    QCOMPARE(steps("rule:Expand"), Steps({2}));
    QCOMPARE(steps("rule:Exp"), Steps());
    QCOMPARE(steps("", {4}), Steps({2, 3}));
    QCOMPARE(steps("cancel", {4}), Steps());
  }

  void a_diff_puts_a_node_above_its_replacement() {
    COMPARE_TEXT(outline(diff_of(Moment(*run_.history, 2))), " pull_0;+neg_6;-abs_3;+square_7;-exp_4;+exp_4;");
  }

  void a_range_leaves_out_what_came_and_went() {
    const ShownSteps shown(run_.history, {1, 3});
    COMPARE_TEXT(outline(diff_of(shown.moment())), " pull_0;-neg_1;-neg_2;-abs_3;-exp_4;+tanh_8;-push_5;+push_5;");
    COMPARE_TEXT(summarize_changes(shown.history()->step(1)), "1 new, 4 gone, 1 changed");
  }

  void bisecting_finds_each_step_that_touches_a_node() {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      const Run run(random_tf_graph(seed), builtin_pipeline("tflite"));
      const History& history = *run.history;
      std::map<NodeId, std::vector<int>> touching;
      for (int number = 1; number <= history.size(); ++number) {
        for (const Change& change : history.step(number).changes) touching[change.id].push_back(number);
      }
      const NodeId limit = touching.rbegin()->first + 3;
      for (NodeId id = 0; id < limit; ++id) QCOMPARE(steps_that_touch(history, id, history.size()), touching[id]);
    }
  }

  void on_random_graphs_any_range_can_be_patched_and_drawn_and_any_node_traced() {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      const Run run(random_tf_graph(seed), builtin_pipeline("tflite"));
      const int count = run.history->size();
      Random random(seed);
      const int first = 1 + static_cast<int>(random.below(count));
      const ShownSteps shown(run.history, {first, first + static_cast<int>(random.below(count - first + 1))});
      const Cursor after(run.history, shown.range().last);
      std::multiset<std::string> patched = lines_of(Cursor(run.history, first - 1).graph());
      for (const DiffLine& line : diff_of(shown.moment())) {
        if (line.kind == DiffLine::Kind::removed) QCOMPARE(patched.erase(line.text), 1);
        if (line.kind == DiffLine::Kind::added) patched.insert(line.text);
      }
      QVERIFY(patched == lines_of(after.graph()));

      layout::Layouter layouter(shown.history());
      layouter.show(shown.position());
      layouter.extend(1000);
      std::set<NodeId> drawn;
      for (const auto& [piece, rect] : layouter.scene().strips) {
        for (const layout::Box& box : piece->boxes) {
          if (!box.is_stub && box.faces[layout::after].node) drawn.insert(box.faces[layout::after].node->id);
        }
      }
      for (const NodeId id : after.graph().ids()) {
        QVERIFY(drawn.contains(id) || after.graph()[id].is(Category::constant));
        QVERIFY(!history_of(*run.history, {id}).from_file.empty());
        const ValueId oldest = Trail(*run.history, {id}).nearest_at(first - 1);
        QVERIFY(!oldest || shown.history()->initial().contains(oldest.node) || !shown.is_merged());
      }
    }
  }
};

QTEST_GUILESS_MAIN(FollowingTest)
#include "following_test.moc"
