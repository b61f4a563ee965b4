#pragma once

#include "views/session/session.h"

namespace passlens::views {

/// Moves the selection along edges, for the keyboard.
class EdgeWalker : public QObject {
  Q_OBJECT

 public:
  enum class Direction : std::uint8_t { to_operand, to_user };

  EdgeWalker(Session& session, QObject* parent) : QObject(parent), session_(session) {}

  /// Takes the first edge that way, or the one that it has just come by.
  void follow(Direction direction);
  /// Takes another edge of the node that it has just left.
  void take_neighbour(int distance);
  bool is_busy() const { return worker_.is_busy(); }

 Q_SIGNALS:
  void told(const QString& where);

 private:
  struct Fork {
    NodeVersion from;
    Direction direction = Direction::to_operand;
    std::vector<NodeId> ends;
  };

  bool is_selected(NodeId id) const;
  void arrive(Fork fork, NodeId came_from);
  void take(std::size_t index);

  Session& session_;
  Fork fork_;
  std::size_t taken_ = 0;
  Worker& worker_ = session_.add_worker();
};

}  // namespace passlens::views
