#include "core/teaching/marking.h"

#include <charconv>

#include "core/debugger/debugger.h"

namespace passlens::teaching {
namespace {

using Kind = CaseMark::Kind;

int own_line(const Source& source) { return source.file == own_rules ? source.line : 0; }

/// Asks the rules about `nodes`. The answer from furthest down the file is the one that got nearest to firing.
CaseMark explain_shortfall(const Debugger& debugger, const Snapshot& graph, const std::vector<NodeId>& nodes,
                           const std::string& shortfall) {
  CaseMark mark{Kind::does_too_little, {shortfall + ". No rule of yours is tried there."}};
  for (const NodeId id : nodes) {
    for (const Answer& answer : debugger.why_not(graph, id)) {
      const int line = own_line(answer.outcome.where);
      if (answer.pass != own_rules || answer.outcome.is_applied || line < mark.remark.line) continue;
      mark.remark = {
          fmt::format("{}. At '{}', {} declines: {}.", shortfall, graph[id].name, answer.rule, answer.outcome.reason),
          line};
      mark.node = id;
    }
  }
  return mark;
}

CaseMark mark_structure(const Case& given, const Debugger& debugger, const Step* first_own) {
  if (!given.must_fire) {
    if (first_own == nullptr) return {.remark = {"It declines."}, .meets_demand = true};
    return {Kind::must_decline,
            {fmt::format("{} fires, and here it must decline.", first_own->rule), own_line(first_own->source())}};
  }
  const Cursor last(debugger.history(), debugger.history()->size());
  const Snapshot& graph = last.graph();
  for (const auto& [op, most] : given.ops_left) {
    std::vector<NodeId> left = graph.ids();
    std::erase_if(left, [&, &name = op](NodeId id) { return graph[id].op->name != name; });
    if (std::ssize(left) <= most) continue;
    return explain_shortfall(
        debugger, graph, left,
        fmt::format("It leaves {} {}, where {} may stay", left.size(), op, most == 0 ? "none" : std::to_string(most)));
  }
  if (first_own == nullptr) return explain_shortfall(debugger, graph, graph.ids(), "No rule fires");
  return {.remark = {"It fires, and agrees on these inputs."}, .meets_demand = true};
}

CaseMark mark_case(const Case& given, std::string_view lua, const std::stop_token& stop) {
  Debugger debugger(given.model, given.setup.pipeline_with(lua));
  const Ending ending = debugger.compile(stop).ending;
  const History& history = *debugger.history();
  const auto line_of = [&](int step) {
    return step > 0 && step <= history.size() ? own_line(history.step(step).source()) : 0;
  };
  if (ending.kind == Ending::Kind::rule_failed) return {Kind::error, Remark::from_error(ending.message)};
  if (ending.kind != Ending::Kind::finished)
    return {Kind::breaks,
            {fmt::format("{}: {}.", ending.kind == Ending::Kind::invalid ? "It breaks the graph" : "It never ends",
                         ending.message),
             line_of(ending.step)}};

  const Step* first_own = nullptr;
  for (int number = history.size(); number > 0; --number) {
    if (history.step(number).pass == own_rules) first_own = &history.step(number);
  }
  CaseMark mark = mark_structure(given, debugger, first_own);
  const triage::Report report = first_own != nullptr ? debugger.check(ending, {.stop = stop}) : triage::Report();
  mark.keeps_values = report.verdict() == "agrees";
  if (mark.keeps_values) return mark;
  const std::string preface = mark.kind == Kind::must_decline ? "It fires where it must decline" : "A value changes";
  mark.kind = Kind::changes_values;
  mark.remark = report.findings.empty() ? Remark{fmt::format("The values cannot be checked: {}.", report.why_unchecked)}
                                        : Remark{fmt::format("{}: {}.", preface, report.findings[0].message),
                                                 line_of(report.findings[0].step)};
  return mark;
}

void require_no_loss(std::string_view lua) {
  for (const Rule& rule : RuleFile(own_rules, std::string(lua)).load().rules)
    require(rule.loss == 0, "{} declares a loss, and an exercise allows none", rule.name);
}

}  // namespace

Remark Remark::from_error(std::string_view message) {
  Remark remark;
  if (const std::size_t at = message.find(fmt::format("{}:", own_rules)); at != std::string_view::npos) {
    message.remove_prefix(at + own_rules.size() + 1);
    message.remove_prefix(std::from_chars(message.data(), message.data() + message.size(), remark.line).ptr -
                          message.data());
    if (message.starts_with(':')) message.remove_prefix(1);
  }
  remark.text = trimmed(message);
  return remark;
}

std::string Remark::with_line() const { return line > 0 ? fmt::format("Line {}: {}", line, text) : text; }

Marks mark(const Exercise& exercise, std::string_view lua, const std::stop_token& stop) {
  Marks marks;
  const auto attempt = [&](const std::function<CaseMark()>& work) -> CaseMark {
    try {
      return work();
    } catch (const Error& error) {
      return {Kind::error, Remark::from_error(error.what())};
    } catch (const std::bad_alloc&) {
      return {Kind::error, {"it was stopped for want of memory"}};
    }
  };
  CaseMark latest = attempt([&] {
    require_no_loss(lua);
    return CaseMark();
  });
  bool is_hopeless = latest.kind == Kind::error;
  for (const Case& given : exercise.cases) {
    stop_if_requested(stop);
    if (!is_hopeless) latest = attempt([&] { return mark_case(given, lua, stop); });
    // An endless loop takes seconds to be caught, and once is enough.
    is_hopeless |= latest.kind == Kind::error && latest.remark.text.starts_with("it was stopped");
    if (latest.kind == Kind::error && !marks.error) marks.error = latest.remark;
    const auto count = [](Marks::Share& share, bool is_right) {
      share = {share.right + (is_right ? 1 : 0), share.of + 1};
    };
    count(marks.graphs, latest.kind == Kind::right);
    count(given.must_fire ? marks.fires : marks.declines, latest.meets_demand);
    count(marks.values, latest.keeps_values);
    marks.cases.push_back(latest);
  }
  return marks;
}

std::string report_text(const Exercise& exercise, const Marks& marks) {
  std::string text = fmt::format("{}: right on {} of {} graphs\n", exercise.name, marks.graphs.right, marks.graphs.of);
  for (std::size_t i = 0; i < marks.cases.size(); ++i) {
    text += fmt::format("\n{} {}\n  {}\n", marks.cases[i].kind == Kind::right ? "✓" : "✗", exercise.cases[i].about,
                        marks.cases[i].remark.with_line());
  }
  return text;
}

}  // namespace passlens::teaching
