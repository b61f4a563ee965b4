#pragma once

#include "core/debugger/breakpoint.h"
#include "views/session/session.h"

namespace passlens::views {

/// The user's breakpoints, where they stop, and running from one stop to another.
class Breakpoints : public QObject {
  Q_OBJECT

 public:
  struct Entry {
    Breakpoint breakpoint;
    bool is_enabled = true;
    std::vector<int> hits = {};
  };
  enum class Direction : std::uint8_t { forwards, backwards };

  Breakpoints(Session& session, QObject* parent);

  const std::vector<Entry>& entries() const { return entries_; }
  bool is_any_enabled() const { return std::ranges::any_of(entries_, &Entry::is_enabled); }
  /// The hits of those that are enabled, in order.
  std::vector<int> stops() const;

  /// Adds it, or enables it if it is there.
  void add(const Breakpoint& breakpoint);
  /// Adds it, or removes it if it is there.
  void toggle(const Breakpoint& breakpoint);
  void enable(std::size_t index, bool is_enabled);
  void clear();

  /// To the nearest stop, as soon as compiling and checking have got far enough to know it, or else to that end of the
  /// history. With no breakpoint, to a bad rewrite.
  void run(Direction direction);

 Q_SIGNALS:
  void changed();

 private:
  /// Those that count for the run that is under way.
  std::vector<Entry> active() const;
  void edited();
  void find_hits();
  void take_news();
  void stop_at_nearest(const std::vector<Entry>& found, int known_steps, bool is_final);

  Session& session_;
  Worker& worker_;
  Path model_file_;
  std::vector<Entry> entries_;
  std::optional<Direction> running_;
  bool has_news_ = false;  ///< Steps or verdicts have arrived since the search began.
};

QString describe(const Breakpoint& breakpoint);

}  // namespace passlens::views
