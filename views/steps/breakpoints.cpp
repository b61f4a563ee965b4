#include "views/steps/breakpoints.h"

#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

using Entry = Breakpoints::Entry;

bool needs_verdicts(const std::vector<Entry>& entries) {
  return std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.is_enabled && entry.breakpoint.kind == Breakpoint::Kind::verdict;
  });
}

std::vector<int> stops_of(const std::vector<Entry>& entries) {
  std::vector<int> stops;
  for (const Entry& entry : entries) {
    if (!entry.is_enabled) continue;
    std::vector<int> more;
    std::ranges::set_union(stops, entry.hits, std::back_inserter(more));
    stops = std::move(more);
  }
  return stops;
}

}  // namespace

QString describe(const Breakpoint& breakpoint) {
  return QString("%1 %2").arg(qt(to_string(breakpoint.kind)), qt(breakpoint.subject));
}

Breakpoints::Breakpoints(Session& session, QObject* parent)
    : QObject(parent), session_(session), worker_(session.add_worker()) {
  const auto halt = [this] { running_.reset(); };
  connect(&session, &Session::opened, this, [this] {
    const Path& file = session_.debugger()->model()->options.file;
    if (std::exchange(model_file_, file) != file) entries_.clear();
    for (Entry& entry : entries_) entry.hits.clear();
    running_.reset();
    Q_EMIT changed();
  });
  connect(&session, &Session::step_changed, this, halt);
  connect(&session, &Session::stopped, this, halt);
  connect(&session, &Session::failed, this, halt);
  connect(&session, &Session::steps_arrived, this, &Breakpoints::take_news);
  connect(&session, &Session::compiled, this, &Breakpoints::take_news);
  connect(&session, &Session::verdicts_arrived, this, [this] {
    if (needs_verdicts(active())) take_news();
  });
}

std::vector<int> Breakpoints::stops() const { return stops_of(entries_); }

void Breakpoints::add(const Breakpoint& breakpoint) {
  const auto found = std::ranges::find(entries_, breakpoint, &Entry::breakpoint);
  (found != entries_.end() ? *found : entries_.emplace_back(Entry{breakpoint})).is_enabled = true;
  edited();
}

void Breakpoints::toggle(const Breakpoint& breakpoint) {
  const bool was_there =
      std::erase_if(entries_, [&](const Entry& entry) { return entry.breakpoint == breakpoint; }) > 0;
  if (!was_there) entries_.push_back({breakpoint});
  note(session_, (was_there ? tr("Removed the breakpoint on the %1") : tr("Set a breakpoint on the %1"))
                     .arg(describe(breakpoint)));
  edited();
}

void Breakpoints::enable(std::size_t index, bool is_enabled) {
  entries_.at(index).is_enabled = is_enabled;
  edited();
}

void Breakpoints::clear() {
  entries_.clear();
  edited();
}

void Breakpoints::edited() {
  running_.reset();
  find_hits();
  Q_EMIT changed();
}

void Breakpoints::run(Direction direction) {
  if (direction == Direction::forwards && !is_any_enabled()) {
    session_.run_to_bad_rewrite();
    return;
  }
  running_ = direction;
  if (needs_verdicts(active())) session_.check();
  find_hits();
}

std::vector<Entry> Breakpoints::active() const {
  std::vector<Entry> entries;
  for (const Entry& entry : entries_) entries.push_back({entry.breakpoint, entry.is_enabled});
  if (running_ && !is_any_enabled())
    entries.push_back({{Breakpoint::Kind::verdict, std::string(Breakpoint::any_finding)}});
  return entries;
}

// A search that began anew at every piece of news might never end.
void Breakpoints::take_news() {
  has_news_ = true;
  if (!worker_.is_busy()) find_hits();
}

void Breakpoints::find_hits() {
  has_news_ = false;
  worker_.cancel();
  const std::vector<Entry> wanted = active();
  if (wanted.empty()) return;
  const int count = session_.step_count();
  const bool awaits_verdicts = needs_verdicts(wanted) && !session_.has_whole_report();
  const int known = awaits_verdicts ? static_cast<int>(session_.report().steps.size()) : count;
  const auto job = [this, wanted, count, known, is_final = !session_.is_compiling() && !awaits_verdicts,
                    history = session_.debugger()->history(),
                    report = session_.report()](const Worker::Context& context) {
    std::vector<Entry> found = wanted;
    for (Entry& entry : found) entry.hits = hits_of(entry.breakpoint, *history, count, report);
    context.report([this, found, known, is_final] {
      for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i].hits = found[i].hits;
      Q_EMIT changed();
      if (running_) stop_at_nearest(found, known, is_final);
      // The worker counts as busy until after this report, and news in between would be lost.
      worker_.cancel();
      if (has_news_) find_hits();
    });
  };
  worker_.start(job, failure_to(session_));
}

void Breakpoints::stop_at_nearest(const std::vector<Entry>& found, int known_steps, bool is_final) {
  const std::vector<int> stops = stops_of(found);
  const StepRange shown = session_.shown_range();
  const bool goes_forwards = running_ == Direction::forwards;
  const auto next = std::ranges::upper_bound(stops, shown.last);
  const auto previous = std::ranges::lower_bound(stops, shown.first);
  const int stop =
      goes_forwards ? (next != stops.end() ? *next : 0) : (previous != stops.begin() ? *std::prev(previous) : 0);
  const bool is_sure = goes_forwards ? stop > 0 && stop <= known_steps : shown.first - 1 <= known_steps;
  if (!is_sure && !is_final) return;
  running_.reset();
  if (stop == 0) {
    session_.go_to(goes_forwards ? session_.step_count() : 0);
    note(session_, goes_forwards ? tr("Ran to the end: there is no later stop")
                                 : tr("Ran to the start: there is no earlier stop"));
    return;
  }
  QStringList reasons;
  for (const Entry& entry : found) {
    if (entry.is_enabled && std::ranges::binary_search(entry.hits, stop)) reasons << describe(entry.breakpoint);
  }
  const triage::Finding* finding = needs_verdicts(found) ? session_.finding_at(stop) : nullptr;
  if (finding != nullptr) {
    session_.show_finding(*finding);
  } else {
    session_.go_to(stop);
  }
  note(session_, tr("Stopped at step %L1, for the %2").arg(stop).arg(reasons.join(tr(" and the "))));
}

}  // namespace passlens::views
