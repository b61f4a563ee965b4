#pragma once

#include <string>

#include "core/ir/step.h"

namespace passlens {

class Moment;

std::string lower_case(std::string_view text);

/// A short name that is unique in the whole history, such as `add_7`.
std::string label(const NodeData& node);
/// The node's name in the model for its first result, and `name:i` for the others.
std::string value_name(const NodeData& node, std::uint32_t result);
/// As `tf.Add 'block1/add'`, for messages.
std::string describe(const NodeData& node);

/// One line, as `add_7 = canon.Add(conv2d_5, const_6) : float32[1,4]  # block1/add`.
std::string to_text(const Snapshot& graph, const NodeData& node);
/// A line for each node after those of its operands, with nested regions indented.
std::string to_text(const Snapshot& graph);

/// An edit as a rule would spell it, such as `replace(add_7).with(conv_9)`. `graph` is the graph after the step.
std::string spell(const Snapshot& graph, const Step& step, const Edit& edit);
/// The main edit of the step that has led to `now`.
std::string spell(const Moment& now);

}  // namespace passlens
