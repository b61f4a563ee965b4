#include "tests/support/notation.h"

#include <cctype>
#include <charconv>
#include <numeric>

#include "core/dialects/registry.h"
#include "core/ir/regions.h"
#include "core/ir/verifier.h"
#include "core/kernels/elementwise.h"

namespace passlens::test {
namespace {

std::optional<DType> dtype_called(std::string_view name) {
  using enum DType;
  static const std::map<std::string_view, DType> names{{"f32", f32}, {"f16", f16}, {"f64", f64},
                                                       {"i8", i8},   {"u8", u8},   {"i16", i16},
                                                       {"i32", i32}, {"i64", i64}, {"bool", boolean}};
  return names.contains(name) ? std::optional(names.at(name)) : std::nullopt;
}

class Reader {
 public:
  Reader(std::string_view text, Written& written)
      : rest_(text), written_(written), is_tf_(text.find("tf.") != std::string_view::npos) {}

  void run() {
    statements();
    require(rest_.empty(), "cannot read: {}", rest_);
  }

 private:
  /// Gives the number of outputs.
  std::size_t statements() {
    std::vector<ValueId> outputs;
    do {
      if (const std::string name = assigned_name(); !name.empty()) {
        const ValueId named = value();
        written_.named[name] = named;
      } else {
        outputs.push_back(value());
      }
    } while (take(";"));
    for (Int i = 0; i < std::ssize(outputs); ++i) {
      add({.op = &op_named(is_tf_ ? "tf.Push" : "canon.Push"),
           .name = fmt::format("out{}", i),
           .operands = {outputs[i]},
           .attributes = {{"index", i}}});
    }
    return outputs.size();
  }

  ValueId with_regions(NodeData node) {
    const std::size_t count = node.operands.size() - first_argument_slot(*node.op);
    const RegionId outer = node.region = region_;
    const std::vector<ValueId> outer_arguments = arguments_;
    node.name = fmt::format("n{}", written_.graph.id_limit());
    node.id = written_.graph.append(node);
    for (const RegionId region : regions_of(node)) {
      region_ = region;
      arguments_.clear();
      for (Int i = 0; i < static_cast<Int>(count); ++i) {
        arguments_.push_back(add({.op = &op_named(is_tf_ ? "tf.Placeholder" : "canon.Pull"),
                                  .attributes = {{"index", i}},
                                  .results = {Type()}}));
      }
      require(take("{"), "a region is missing at: {}", rest_);
      const std::size_t outputs = statements();
      node.results.resize(node.op->flow == Flow::loop ? count : outputs);
      require(take("}"), "cannot read: {}", rest_);
    }
    region_ = outer;
    arguments_ = outer_arguments;
    written_.graph.put(node.id, std::make_shared<const NodeData>(node));
    if (outer == RegionId()) written_.graph = with_types(written_.graph);
    return {node.id};
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(' '))); }

  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string take_until(std::string_view stops) {
    skip_spaces();
    const std::string_view found = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(found.size());
    return std::string(found);
  }

  std::string word() { return take_until(" ()[]{},;=#$'"); }

  std::string assigned_name() {
    const std::string_view start = rest_;
    if (std::string name = word(); take("=")) return name;
    rest_ = start;
    return {};
  }

  /// Not `stod`, which follows the locale.
  static double number(std::string_view text) {
    double result = unknown_dim;
    require(text == "?" || std::from_chars(text.data(), text.data() + text.size(), result).ec == std::errc(),
            "cannot read: {}", text);
    return result;
  }

  template <class T>
  std::vector<T> list(std::string_view close) {
    std::vector<T> numbers;
    for (; !take(close); take(",")) numbers.push_back(static_cast<T>(number(word())));
    return numbers;
  }

  Tensor contents(DType dtype, const Ints& dims) {
    Tensor noise = random_tensor(dtype, dims, written_.graph.id_limit());
    if (take("~}")) return noise;
    if (take("+}")) return (kernels::unary(kernels::Unary::abs, noise) + Tensor::scalar(0.5, dtype)).value();
    std::vector<double> values(noise.size());
    std::iota(values.begin(), values.end(), 1);
    if (!take("..}")) values = list<double>("}");
    return values.size() == 1 ? Tensor::filled(dtype, dims, values[0]) : Tensor::of(dtype, dims, values);
  }

  Attribute attribute(const Attribute& fallback) {
    if (take("{")) return list<Int>("}");
    if (take("'")) {
      std::string text = take_until("'");
      take("'");
      return text;
    }
    const std::string text = word();
    if (text == "true" || text == "false") return text == "true";
    if (const std::optional<DType> dtype = dtype_called(text)) return *dtype;
    return std::holds_alternative<double>(fallback.variant()) ? Attribute(number(text))
                                                              : static_cast<Int>(number(text));
  }

  ValueId add(NodeData node) {
    if (node.name.empty()) node.name = fmt::format("n{}", written_.graph.id_limit());
    node.attributes = node.op->with_defaults(std::move(node.attributes));
    node.region = region_;
    if (!node.is_boundary()) node.results = infer_types(written_.graph, node);
    return {written_.graph.append(std::move(node))};
  }

  ValueId constant(const Tensor& tensor) { return add({.op = &constant_op(), .attributes = {{"value", tensor}}}); }

  ValueId typed(DType dtype, bool is_given) {
    const Type type{dtype, take("*]") ? std::optional<Ints>() : list<Int>("]")};
    const Tensor values = take("{") ? contents(dtype, type.dims()) : Tensor();
    if (values && !is_given) return constant(values);
    const Int index = std::ssize(written_.graph.inputs());
    const std::string name = fmt::format("in{}", index);
    if (values) written_.given[name] = values;
    return add({.op = &op_named(is_tf_ ? "tf.Placeholder" : "canon.Pull"),
                .name = name,
                .attributes = {{"index", index}},
                .results = {type}});
  }

  ValueId call(const std::string& name, bool is_marked) {
    const bool is_capitals = std::ranges::none_of(name, [](unsigned char c) { return std::islower(c) != 0; });
    NodeData node{.op =
                      &op_named(name.find('.') != std::string::npos ? name : (is_capitals ? "tfl." : "canon.") + name)};
    if (is_marked) node.problem = "it is marked";
    for (; !take(")"); take(",")) {
      if (const std::string key = assigned_name(); !key.empty()) {
        const AttributeSpec* spec = node.op->attribute(key);
        node.attributes.set(key, attribute(spec != nullptr ? spec->fallback : Attribute(0)));
      } else {
        node.operands.push_back(value());
      }
    }
    return node.op->region_count > 0 ? with_regions(std::move(node)) : add(std::move(node));
  }

  ValueId value() {
    const ValueId found = plain_value();
    if (!take("@(")) return found;
    const std::vector<double> grid = list<double>(")");
    NodeData node = written_.graph[found.node];
    node.results[0].quantization = std::make_shared<const Quantization>(
        Quantization{{static_cast<float>(grid.at(0))}, {static_cast<Int>(grid.at(1))}});
    written_.graph.put(node.id, std::make_shared<const NodeData>(node));
    return found;
  }

  ValueId plain_value() {
    if (take("{")) return constant(Tensor::indices(list<Int>("}")));
    if (take("%")) return arguments_.at(static_cast<std::size_t>(number(word())));
    const bool is_given = take("$");
    const bool is_marked = take("!");
    const std::string name = word();
    if (const std::optional<DType> dtype = dtype_called(name); dtype && take("[")) return typed(*dtype, is_given);
    if (take("(")) return call(name, is_marked);
    if (!written_.named.contains(name)) return constant(Tensor::scalar(number(name)));
    return {written_.named.at(name).node, take("#") ? static_cast<std::uint32_t>(number(word())) : 0};
  }

  std::string_view rest_;
  Written& written_;
  bool is_tf_;
  RegionId region_;
  std::vector<ValueId> arguments_;
};

}  // namespace

Written::Written(std::string_view text) { Reader(text, *this).run(); }

std::vector<Tensor> tensors(std::string_view text) {
  const Snapshot graph = Written(text).graph;
  std::vector<Tensor> found;
  for (const NodeId id : graph.outputs()) found.push_back(graph[graph[id].operands[0].node].tensor());
  return found;
}

}  // namespace passlens::test
