#include "tests/fuzz/extremes.h"

#include "core/formats/unfolding.h"

namespace passlens::fuzz {
namespace {

constexpr Int most_entries = 8;
constexpr auto integers =
    std::to_array<Int>({0, -1, -2, 70, INT32_MAX, INT32_MIN, Int{1} << 40U, INT64_MAX, INT64_MIN});
constexpr auto reals = std::to_array<double>(
    {0, -1, 1e-40, 3e38, std::numeric_limits<double>::infinity(), std::numeric_limits<double>::quiet_NaN()});

/// Each entry at each extreme, all of them at once, and other lengths.
std::vector<Ints> variants_of(const Ints& list) {
  std::vector<Ints> variants{{}, list};
  variants.back().push_back(1);
  if (list.empty()) return variants;
  variants.emplace_back(list.begin() + 1, list.end());
  for (const Int value : integers) {
    for (Int i = 0; i < std::min(std::ssize(list), most_entries); ++i) variants.emplace_back(list)[i] = value;
    if (list.size() > 1) variants.emplace_back(list.size(), value);
  }
  return variants;
}

Tensor with_element(const Tensor& tensor, Int index, auto value) {
  return dispatch_any(tensor.dtype(), [&]<class T>(T) {
    return Tensor::build<T>(tensor.dims(), [&](std::span<T> out) {
      std::ranges::copy(tensor.values<T>(), out.begin());
      out[index] = convert<T>(value);
    });
  });
}

class Collector {
 public:
  void collect(const NodeData& node) {
    node_ = node.id;
    if (node.is(Category::constant)) vary_contents(node.tensor());
    if (node.is(Category::input) || node.is(Category::constant)) {
      vary_type(node.results[0]);
    } else if (!node.is(Category::output)) {
      for (const auto& [name, value] : node.attributes) vary_attribute(name, value);
      add([](NodeData& edited) { std::ranges::reverse(edited.operands); });
      add([](NodeData& edited) { edited.operands.resize(std::max<std::size_t>(edited.operands.size(), 1) - 1); });
    }
    if (!node.results.empty() && node.results[0].quantization) vary_quantization(*node.results[0].quantization);
  }

  std::vector<Extreme> all;

 private:
  void add(std::function<void(NodeData&)> edit) { all.push_back({node_, std::move(edit)}); }

  void set(std::string_view name, const Attribute& value) {
    add([=](NodeData& node) { node.attributes.set(name, value); });
  }

  void vary_attribute(std::string_view name, const Attribute& value) {
    if (std::holds_alternative<Int>(value.variant())) {
      for (const Int number : integers) set(name, number);
    } else if (std::holds_alternative<double>(value.variant())) {
      for (const double number : reals) set(name, number);
    } else if (std::holds_alternative<Ints>(value.variant())) {
      for (const Ints& list : variants_of(value.ints())) set(name, list);
    } else if (std::holds_alternative<bool>(value.variant())) {
      set(name, !value.flag());
    }
  }

  void vary_contents(const Tensor& tensor) {
    const Int count = tensor.size() <= most_entries && !is_float(tensor.dtype()) ? tensor.size() : 1;
    for (Int i = 0; i < std::min(count, tensor.size()); ++i) {
      for (const Int number : integers) {
        if (!is_float(tensor.dtype())) set("value", with_element(tensor, i, number));
      }
      for (const double number : reals) {
        if (is_float(tensor.dtype())) set("value", with_element(tensor, i, number));
      }
    }
  }

  void retype(const Type& type) {
    add([=](NodeData& node) {
      node.results[0] = type;
      if (!node.is(Category::constant)) return;
      const double first = node.tensor().size() > 0 ? node.tensor().at(0) : 0;
      node.attributes.set("value", Tensor::filled(type.dtype, type.shape.value_or(Ints()), first));
      node.results[0].shape = node.tensor().dims();
    });
  }

  void vary_type(const Type& type) {
    retype(type.with_shape({}));
    for (const Ints& dims : variants_of(type.shape.value_or(Ints()))) {
      if (std::ranges::all_of(dims, [](Int dim) { return dim >= unknown_dim && dim < INT64_MAX; }))
        retype(type.with_shape(dims));
    }
    for (const DType dtype : {DType::boolean, DType::i8, DType::i64, DType::f32})
      retype({dtype, type.shape, type.quantization});
  }

  void vary_quantization(const Quantization& given) {
    const auto use = [&](const Quantization& other) {
      add([=](NodeData& node) { node.results[0].quantization = std::make_shared<const Quantization>(other); });
    };
    for (const double scale : reals)
      use({std::vector(given.scales.size(), static_cast<float>(scale)), given.zero_points, given.axis});
    for (const Int number : integers) {
      use({given.scales, Ints(given.zero_points.size(), number), given.axis});
      if (given.scales.size() > 1) use({given.scales, given.zero_points, number});
    }
    use({given.scales, {}, given.axis});
    use({{1, 2, 3, 4, 5, 6, 7}, Ints(7), 0});
    add([](NodeData& node) { node.results[0].quantization = nullptr; });
  }

  NodeId node_ = no_node;
};

}  // namespace

std::vector<Extreme> extremes_of(const Snapshot& graph) {
  Collector collector;
  for (const NodeId id : graph.ids()) collector.collect(graph[id]);
  return std::move(collector.all);
}

Snapshot with_extreme(Snapshot graph, const Extreme& extreme) {
  for (const NodeId id : graph.ids()) {
    NodeData node = graph[id];
    if (id == extreme.node) extreme.edit(node);
    for (Type& type : node.results) {
      if (!node.is(Category::input) && !node.is(Category::constant)) type.shape.reset();
    }
    Allowance(0).admit(node);
    graph.put(id, std::make_shared<const NodeData>(std::move(node)));
  }
  return graph;
}

}  // namespace passlens::fuzz
