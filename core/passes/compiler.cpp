#include "core/passes/compiler.h"

#include <fmt/ranges.h>

#include "core/ir/text.h"
#include "core/passes/loop_detector.h"
#include "core/passes/storage_watch.h"
#include "core/passes/worklists.h"

namespace passlens {
namespace {

/// Leaves the transaction open if the rule applied, and undoes it otherwise.
Outcome attempt(Graph& graph, const Rule& rule, NodeId root) {
  const NodeData& node = graph.snapshot()[root];
  graph.begin(root);
  Outcome outcome;
  try {
    const bool is_sound = node.problem.empty() && std::ranges::count(node.results, DType::unknown, &Type::dtype) == 0;
    outcome = is_sound ? rule.apply(Node(graph, root)) : decline("it cannot be evaluated, so it is left alone");
  } catch (const NotYetKnown&) {
    outcome = decline("a shape that it needs is not known");
  } catch (...) {
    graph.rollback();
    throw;
  }
  if (!outcome.is_applied) graph.rollback();
  return outcome;
}

/// The newest such node, since a replacement takes the name of what it replaces.
NodeId root_of(const HandStep& hand, const Snapshot& graph) {
  const std::vector<NodeId> ids = graph.ids();
  for (const NodeId id : std::views::reverse(ids)) {
    if (hand.rule.roots.includes(*graph[id].op) && (graph[id].name == hand.node || label(graph[id]) == hand.node))
      return id;
  }
  fail("there is no such node with an op that the rule takes");
}

class Compiler {
 public:
  Compiler(History& history, std::multiset<int> skipped, std::stop_token stop, std::map<int, HandStep> by_hand)
      : history_(history),
        graph_(history.initial()),
        skipped_(std::move(skipped)),
        stop_(std::move(stop)),
        by_hand_(std::move(by_hand)) {}

  Compilation run(const Pipeline& pipeline) {
    if (by_hand_.contains(1)) run(Phase{HandStep::phase, Phase::Strategy::saturate, {}});
    for (const Phase& phase : pipeline) {
      if (is_running()) run(phase);
    }
    return {ending_, tallies(pipeline)};
  }

 private:
  using Ban = std::tuple<std::string_view, std::string_view, NodeId>;  ///< Pass, rule and root.

  struct Record {
    int applied = 0;
    std::vector<std::pair<Tally::Example, std::string_view>> answers;  ///< In order. One that applied has no reason.
  };

  /// What the compiler knows only while one phase runs.
  struct PhaseRun {
    const Phase& phase;
    Worklists worklists;
    int last_step_allowed;
    LoopDetector loops = {};
    std::vector<bool> has_seen_whole_graph = std::vector<bool>(phase.passes.size());
  };

  bool is_running() const { return ending_.kind == Ending::Kind::finished; }

  void run(const Phase& phase) {
    constexpr int spare_steps = 1000;
    const auto nodes = static_cast<int>(graph_.snapshot().ids().size());
    PhaseRun run{phase, Worklists(phase, graph_.snapshot()),
                 history_.size() + spare_steps + (phase.steps_per_node * nodes)};
    take_hand_steps(run);
    for (bool changed = true; changed && is_running();) {
      changed = false;
      for (std::size_t pass = 0; pass < phase.passes.size() && is_running(); ++pass) {
        const int steps_before = history_.size();
        run_pass(run, pass);
        changed |= history_.size() > steps_before;
        if (changed && phase.strategy == Phase::Strategy::restart) break;
      }
    }
  }

  void run_pass(PhaseRun& run, std::size_t index) {
    const Pass& pass = run.phase.passes[index];
    // Once a phase is enough: from then on each step infers the types of what it touches.
    if (pass.whole_graph && !run.has_seen_whole_graph[index]) {
      run.has_seen_whole_graph[index] = true;
      graph_.begin();
      pass.whole_graph(graph_);
      commit(run, run.phase.name, {pass.name, pass.name, no_node}, 0);
      take_hand_steps(run);
    }
    while (const std::optional<NodeId> root = is_running() ? run.worklists.pop(index) : std::nullopt) {
      stop_if_requested(stop_);
      if (!graph_.snapshot().contains(*root)) continue;
      for (const Rule* rule : run.worklists.rules_for(index, *graph_.snapshot()[*root].op)) {
        if (is_running() && graph_.snapshot().contains(*root)) try_rule(run, index, *rule, *root);
      }
    }
  }

  void try_rule(PhaseRun& run, std::size_t pass, const Rule& rule, NodeId root) {
    const Ban ban{run.phase.passes[pass].name, rule.name, root};
    if (banned_.contains(ban)) return;
    Outcome outcome;
    try {
      outcome = attempt(graph_, rule, root);
    } catch (const std::exception& error) {
      ending_ = {.kind = Ending::Kind::rule_failed,
                 .message = fmt::format("the rule {} failed on {}: {}", rule.name, describe(graph_.snapshot()[root]),
                                        error.what())};
      return;
    }
    Record& record = records_[&rule];
    if (outcome.is_applied && commit(run, run.phase.name, ban, rule.loss)) {
      ++record.applied;
      record.answers.emplace_back(Tally::Example{root, history_.size()}, "");
      if (graph_.snapshot().contains(root)) run.worklists.retry(pass, root);
      take_hand_steps(run);
      return;
    }
    if (outcome.is_applied) outcome.reason = banned_.contains(ban) ? "it was skipped" : "it changed nothing";
    record.answers.emplace_back(Tally::Example{root, history_.size()},
                                outcome.reason.empty() ? "it gave no reason" : outcome.reason);
    run.worklists.wait(pass, root, graph_.reads());
  }

  void take_hand_steps(PhaseRun& run) {
    while (is_running() && by_hand_.contains(history_.size() + 1)) {
      const HandStep hand = std::move(by_hand_.extract(history_.size() + 1).mapped());
      try {
        const NodeId root = root_of(hand, graph_.snapshot());
        const Outcome outcome = attempt(graph_, hand.rule, root);
        require(outcome.is_applied, "it declines: {}", outcome.reason);
        require(commit(run, HandStep::phase, {hand.pass, hand.rule.name, root}, hand.rule.loss), "it changes nothing");
      } catch (const std::exception& error) {
        ending_ = {.kind = Ending::Kind::rule_failed,
                   .message = fmt::format("{} cannot be applied to '{}' as step {}: {}", hand.rule.name, hand.node,
                                          history_.size() + 1, error.what())};
      }
    }
  }

  bool commit(PhaseRun& run, std::string_view phase, const Ban& attempted, double loss) {
    const int number = history_.size() + 1;
    std::optional<Step> step = graph_.commit();
    if (!step) return false;
    if (const auto skip = skipped_.find(number); skip != skipped_.end()) {
      skipped_.erase(skip);
      banned_.insert(attempted);
      graph_.undo(*step);
      return false;
    }
    step->phase = phase;
    std::tie(step->pass, step->rule, std::ignore) = attempted;
    step->loss = loss;
    history_.append(std::move(*step));
    judge(run, history_.step(number), number);
    return true;
  }

  void judge(PhaseRun& run, const Step& step, int number) {
    run.worklists.notice(step);
    storage_.notice(step);
    if (!step.failure.empty()) {
      ending_ = {Ending::Kind::invalid, number, step.failure};
    } else if (run.loops.has_come_round(graph_.snapshot(), step, number)) {
      stop_endless_rules(run, Ending::Kind::cycle, "the graph keeps returning to an earlier state");
    } else if (number >= run.last_step_allowed) {
      stop_endless_rules(run, Ending::Kind::budget_spent,
                         fmt::format("the phase '{}' spent its budget of steps", run.phase.name));
    }
  }

  void stop_endless_rules(const PhaseRun& run, Ending::Kind kind, std::string_view what) {
    const std::vector<int> steps = run.loops.culprits(history_);
    std::vector<std::string_view> rules;
    for (const int number : std::views::reverse(steps)) {
      const std::string_view rule = history_.step(number).rule;
      if (std::ranges::count(rules, rule) == 0) rules.push_back(rule);
    }
    ending_ = {kind, steps.back(), fmt::format("{}, through {}", what, fmt::join(rules, " and "))};
  }

  std::vector<Tally> tallies(const Pipeline& pipeline) {
    std::vector<Tally> all;
    for (const Phase& phase : pipeline) {
      for (const Pass& pass : phase.passes) {
        for (const Rule& rule : pass.rules) {
          const Record& record = records_[&rule];
          if (record.answers.empty()) continue;
          auto tally =
              std::ranges::find_if(all, [&](const Tally& t) { return t.pass == pass.name && t.rule == rule.name; });
          if (tally == all.end()) tally = all.insert(tally, {.pass = pass.name, .rule = rule.name});
          tally->applied += record.applied;
          std::vector<bool> is_counted(graph_.snapshot().id_limit());
          for (const auto& [example, reason] : std::views::reverse(record.answers)) {
            if (!is_counted[example.node] && !reason.empty()) {
              ++tally->declined[reason];
              tally->examples[reason] = example;
            }
            is_counted[example.node] = true;
          }
        }
      }
    }
    return all;
  }

  History& history_;
  Graph graph_;
  StorageWatch storage_{graph_};
  std::multiset<int> skipped_;
  std::stop_token stop_;
  std::map<int, HandStep> by_hand_;
  std::set<Ban> banned_;
  std::unordered_map<const Rule*, Record> records_;
  Ending ending_;
};

}  // namespace

Compilation compile(const Pipeline& pipeline, History& history, std::multiset<int> skipped, std::stop_token stop,
                    std::map<int, HandStep> by_hand) {
  return Compiler(history, std::move(skipped), std::move(stop), std::move(by_hand)).run(pipeline);
}

std::vector<Answer> why_not(const Pipeline& pipeline, const Snapshot& graph, NodeId node) {
  Graph scratch(graph);
  const StorageWatch storage(scratch);
  std::vector<Answer> answers;
  for (const Phase& phase : pipeline) {
    for (const Pass& pass : phase.passes) {
      for (const Rule& rule : pass.rules) {
        const auto is_this_rule = [&](const Answer& answer) {
          return answer.pass == pass.name && answer.rule == rule.name;
        };
        if (!rule.roots.includes(*graph[node].op) || std::ranges::any_of(answers, is_this_rule)) continue;
        Outcome outcome;
        try {
          outcome = attempt(scratch, rule, node);
        } catch (const std::exception& error) {
          outcome.reason = intern(fmt::format("it fails: {}", error.what()));
        }
        if (outcome.is_applied) {
          const std::optional<Step> step = scratch.commit();
          if (step) scratch.undo(*step);
          outcome =
              step ? Outcome{.is_applied = true, .where = step->source()} : Outcome{.reason = "it changed nothing"};
        }
        std::vector<NodeId> matched = scratch.reads().definitions;
        std::erase_if(matched, [&](NodeId id) { return !graph.contains(id); });
        if (!graph.contains(outcome.objection)) outcome.objection = no_node;
        answers.push_back({pass.name, rule.name, outcome, std::move(matched)});
      }
    }
  }
  return answers;
}

}  // namespace passlens
