#pragma once

#include "core/ir/op.h"

// The parts of the tfl table that have files of their own.
namespace passlens::tfl {

/// Gives the op a slot for an activation, which is applied to whatever it computes.
Op activated(Op op);

std::vector<Op> layer_rows();
std::vector<Op> indexing_rows();
std::vector<Op> normalization_rows();
/// These judge quantised operands themselves.
std::vector<Op> recurrent_rows();
std::vector<Op> flow_rows();

/// The meaning of both LSTM ops. `input` is one step of a batch, and each call of the result takes the next.
using Recurrence = std::function<Term(const Term& input)>;
Recurrence lstm_cell(const Call& c);
/// `x` times the transpose of the operand in `slot`, which holds floats or hybrid weights.
Term times_weights(const Call& c, const Term& x, std::size_t slot);

}  // namespace passlens::tfl
