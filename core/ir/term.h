#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "core/ir/tensor.h"

namespace passlens {

class Evaluation;
class Term;

/// What a kernel's arithmetic is given.
struct Job {
  const Tensor& operator[](std::size_t index) const { return operands[index]; }

  const Type& result;
  std::span<const Tensor> operands;
  bool reproducible = false;  ///< The bits must not depend on the processor or on the number of threads.

  // For control flow, whose arithmetic is to compute more terms.
  const Term* operand_terms = nullptr;
  Evaluation* evaluation = nullptr;
};

/// A tensor that may not have been computed yet: a type, and a recipe if the operands are known.
///
/// Kernels map terms to terms, so one function is both the shape rule and the arithmetic. Inference passes terms
/// that have only a type; the interpreter passes terms with contents, and computes just those that are asked for.
/// Its numbers are raw: its type never has a quantisation. A term belongs to one thread.
class Term {
 public:
  using Arithmetic = std::function<Tensor(const Job&)>;

  /// An optional operand that is absent.
  Term() = default;
  explicit Term(Type type);
  Term(Tensor contents);
  /// Contents that go by `key` instead of by a hash of their elements.
  Term(Tensor contents, Hash key);
  Term(Type type, std::vector<Term> operands, Hash recipe, Arithmetic arithmetic);

  explicit operator bool() const { return state_ != nullptr; }
  const Type& type() const;
  DType dtype() const { return type().dtype; }
  const Ints& dims() const { return type().dims(); }
  Int rank() const { return type().rank(); }
  Int dim(Int axis) const { return type().dim(axis); }

  bool is_known() const;
  /// Whether `value` needs no arithmetic.
  bool has_contents() const;
  /// Computes the contents, or throws NotYetKnown.
  Tensor value() const;
  Ints ints() const { return value().ints(); }
  Int integer() const;
  double real() const;

  /// Equal keys mean the same kernels, parameters and operands, and so the same contents.
  Hash key() const;
  /// This term under the key of `twin`, which is the usual and slower way to the same contents.
  Term known_as(Term twin) const;

 private:
  friend class Evaluation;
  struct State;
  std::shared_ptr<State> state_;
};

using Terms = std::vector<Term>;

/// The term that `arithmetic(job, parameters...)` computes from `operands`. The function cannot capture, so
/// nothing can reach the result without also reaching its key.
template <class Function, class... Parameters>
Term derive(Type type, Terms operands, Function arithmetic, const Parameters&... parameters) {
  Tensor (*const function)(const Job&, const Parameters&...) = arithmetic;
  if (!std::ranges::all_of(operands, &Term::is_known)) return Term(std::move(type));
  const Hash recipe = hash_of(reinterpret_cast<std::uintptr_t>(function), type.dtype, type.dims(), parameters...);
  return {std::move(type), std::move(operands), recipe, [=](const Job& job) { return function(job, parameters...); }};
}

/// Computes terms, holding each intermediate tensor only until its last use.
class Evaluation {
 public:
  explicit Evaluation(std::stop_token stop = {}) : stop_(std::move(stop)) {}
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  virtual ~Evaluation() = default;

  std::vector<Tensor> compute(std::span<const Term> wanted);
  Tensor compute(const Term& wanted) { return compute({&wanted, 1}).front(); }

 protected:
  /// A result from earlier, or no tensor.
  virtual Tensor recall(const Term& /*term*/) { return {}; }
  /// Sees each fresh result, and returns the tensor to go on with.
  virtual Tensor finish(const Term& /*term*/, const Terms& /*operands*/, Tensor result) { return result; }
  /// Is offered the results that are worth keeping: all but the large ones that are only a short way from another.
  virtual void remember(const Term& /*term*/, const Tensor& /*result*/) {}
  /// Whether terms with equal keys are computed only once. Finding a key reads all the constants behind it.
  virtual bool goes_by_keys() const { return false; }
  virtual bool is_reproducible() const { return false; }
  /// Whether the term at hand is computed for another's arithmetic, as those in the body of a loop are.
  bool is_nested() const { return depth_ > 1; }

 private:
  class Plan;

  std::stop_token stop_;
  int depth_ = 0;
};

}  // namespace passlens
