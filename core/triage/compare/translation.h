#pragma once

#include <cmath>

#include "core/ir/term.h"

// How the tensor of one file is read as the tensor of another: in another order, or in other units.
namespace passlens::pairing {

/// A tensor, and what its elements stand for.
struct Stored {
  /// As float32.
  Term real() const;
  /// The same real numbers as elements of `type`, whose shape is ignored.
  Term stored_as(const Type& type) const;

  Term raw;
  std::shared_ptr<const Quantization> quantization = {};
};

/// `type`, with the quantisation of `other` if it holds the same integers and says nothing of them, as in TOSA.
Type in_units_of(Type type, const Type& other);

/// Whether rounding to this type loses far more than rounding to float32.
bool is_coarse(const Type& type);

/// The quantisation step of a type, the largest if it has several, or 0.
double step_of(const Type& type);

struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

/// A way to get the shape `to` from the shape `from`. Axes of size 1 play no part.
struct Arrangement {
  Arrangement inverse() const;
  Term operator()(const Term& x) const;
  Stored operator()(const Stored& x) const;
  /// Where the element at a row-major position comes from.
  Int source_of(Int position) const;

  Ints from;
  Ints to;
  Ints permutation = {};  ///< Empty if the elements stay in their order.
};

/// Every way, starting with the one that moves nothing. None if the shapes are unrelated.
std::vector<Arrangement> arrangements(const Ints& from, const Ints& to);

/// As "transposed, 1×3×8×8 to 1×8×8×3". Empty if it does nothing.
std::string to_string(const Arrangement& arrangement);

/// A few elements of a tensor, by which to tell quickly which other tensor is most like it.
class Sample {
 public:
  /// What rounding to `step` and saturating at `range` explain counts for nothing.
  explicit Sample(const Tensor& real, double step = 0, Range range = {});

  /// 0 for equal tensors, and about 0.6 for unrelated ones. No single element, however large, decides it.
  double distance(const Tensor& real, const Arrangement& arrangement) const;

 private:
  std::vector<std::pair<Int, double>> elements_;
  Range range_;
  double step_;
  double small_ = 0;
};

}  // namespace passlens::pairing
