#pragma once

#include <set>

#include "core/formats/tosa/program.h"
#include "core/formats/unfolding.h"

// What the operators of a block need of each other, and a block of the graph around it.
namespace passlens::tosa {

/// The names that a graph reads without defining them, and the variables that it writes.
struct Captures {
  std::set<std::string> read;
  std::set<std::string> written;
};

class Order {
 public:
  Order(const Program& program, Allowance& allowance) : program_(program), allowance_(allowance) {}

  /// Throws if the graphs that `main` uses contain themselves, or would be over a limit once they are spelled out.
  void verify_size(const Block& main) const;
  /// The two graphs of a conditional or a loop, in the order of its regions. None for any other operator.
  std::vector<const Block*> graphs_of(const Operator& source, const Block& block) const;
  /// Of all the operator's graphs together, which must have passed `verify_size`.
  Captures captures_of(const Operator& source, const Block& block);
  /// In the order of the file, except that each comes after those that compute its operands.
  std::vector<const Operator*> operators_of(const Block& block);

 private:
  const Captures& captures_of(const Block& block);
  bool is_variable(const std::string& name, const Block& block) const;

  const Program& program_;
  Allowance& allowance_;
  std::map<const Block*, Captures> known_;
};

}  // namespace passlens::tosa
