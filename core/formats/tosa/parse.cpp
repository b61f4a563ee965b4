// From the bytes of a file to a Program.

#include "core/dialects/tosa.h"
#include "core/formats/tosa/attributes.h"
#include "core/formats/tosa/elements.h"
#include "core/formats/tosa/program.h"
#include "core/kernels/elementwise.h"

namespace passlens::tosa {
namespace {

constexpr std::string_view damaged = "it is cut off or damaged: its tables do not lie within the file";

template <class T>
std::vector<const T*> items_of(const flatbuffers::Vector<flatbuffers::Offset<T>>* items) {
  return items != nullptr ? std::vector<const T*>(items->begin(), items->end()) : std::vector<const T*>();
}

class Parser {
 public:
  explicit Parser(FlatFile file) : file_(std::move(file)), verifier_(file_.verifier()) {}

  Program run() {
    require(wire::VerifyGraphBuffer(verifier_), "{}", damaged);
    const wire::Graph& graph = *wire::GetGraph(file_.contents().data());
    const wire::Version& version = *graph.version();
    is_old_ = version.major() == 0 && version.minor() == 80;
    require(is_old_ || version.major() == 1, "it has version {}.{} of TOSA, and passlens reads 0.80 and 1.0",
            version.major(), version.minor());
    Program program;
    std::size_t index = 0;
    for (const wire::Region* region : items_of(graph.regions())) {
      for (const wire::Block* block : items_of(region->blocks())) {
        program.regions.try_emplace(file_.text(region->name()), program.blocks.size());
        program.within.try_emplace({index, file_.text(block->name())}, program.blocks.size());
        program.blocks.push_back(parse_block(*block, index));
      }
      ++index;
    }
    // The stamp of a draft does not say how it numbers ops, but in 1.0 an op and its attributes share one number.
    require(is_old_ || (!has_foreign_tag_ && (has_own_tag_ || !version.is_draft())),
            "it numbers its ops neither as 0.80 nor as 1.0 does: it is damaged, or follows a draft between them");
    if (is_old_) upgrade(program);
    return program;
  }

 private:
  Names names_of(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* items) {
    file_.allowance().spend(count_of(items) * sizeof(std::string));
    Names names;
    for (const flatbuffers::String* name : items_of(items)) names.push_back(file_.text(name));
    return names;
  }

  Block parse_block(const wire::Block& source, std::size_t region) {
    const std::size_t operators = count_of(source.operators());
    verify_node_count(static_cast<Int>(operators));
    file_.allowance().spend(sizeof(Block) + (operators * sizeof(Operator)) +
                            ((count_of(source.tensors()) + count_of(source.shapes())) * sizeof(Declaration)));
    Block block{region, names_of(source.inputs()), names_of(source.outputs()), {}, {}};
    const auto declare = [&](const auto& item) {
      const std::string name = file_.text(item.name());
      concerning(fmt::format("it is damaged: the tensor '{}'", name),
                 [&] { require(block.tensors.emplace(name, declaration_of(item)).second, "it is declared twice"); });
    };
    for (const wire::Tensor* tensor : items_of(source.tensors())) declare(*tensor);
    for (const wire::Shape* shape : items_of(source.shapes())) declare(*shape);
    for (const wire::Operator* item : items_of(source.operators())) block.operators.push_back(parse_operator(*item));
    return block;
  }

  Tensor contents_of(std::string_view element, const Ints& dims, Bytes bytes) {
    file_.allowance().spend(bytes.size());
    return unpack(element, dims, bytes, file_.owner());
  }

  Declaration declaration_of(const wire::Tensor& tensor) {
    const Ints dims = file_.numbers(tensor.shape());
    verify_shape(dims);
    const std::string_view element = name_in(is_old_ ? "OldElement" : "Element", tensor.type());
    Declaration declared{.type = {tensor.scale_type() == 0 ? dtype_of_element(element) : DType::unknown},
                         .is_int4 = element == "INT4",
                         .is_variable = tensor.is_variable(),
                         .variable_name = file_.text(tensor.variable_name())};
    if (!tensor.is_unranked()) declared.type.shape = dims;
    if (declared.type.dtype == DType::unknown) {
      declared.problem = fmt::format("it has the element type {}, which passlens cannot read",
                                     element.empty() ? std::to_string(tensor.type()) : element);
    } else if (const std::span bytes = file_.data(tensor.data(), tensor.offset(), tensor.size()); !bytes.empty()) {
      // Version 0.80 stores a bfloat16 in the four bytes of a float.
      const Tensor stored = contents_of(is_old_ && element == "BF16" ? "FP32" : element, dims, bytes);
      declared.contents = kernels::cast(stored, declared.type.dtype).value();
    }
    return declared;
  }

  Declaration declaration_of(const wire::Shape& shape) {
    const Ints dims{Int{shape.rank()}};
    const std::span bytes = bytes_of(shape.data());
    return {{DType::i64, dims}, bytes.empty() && dims[0] > 0 ? Tensor() : contents_of("SHAPE", dims, bytes)};
  }

  Operator parse_operator(const wire::Operator& source) {
    const bool is_sound =
        source.attributes() == nullptr ||
        (is_old_ ? wire::VerifyOldAttributes(verifier_, source.attributes(), wire::OldAttributes{source.tag()})
                 : wire::VerifyAttributes(verifier_, source.attributes(), wire::Attributes{source.tag()}));
    require(is_sound, "{}", damaged);
    const wire::Op tag{source.tag()};
    const bool is_access = tag == wire::Op::VARIABLE_READ || tag == wire::Op::VARIABLE_WRITE;  // An IDENTITY's too.
    (source.tag() == source.op() || is_access ? has_own_tag_ : has_foreign_tag_) |= source.tag() != 0;
    const std::string_view name = name_in(is_old_ ? "OldOp" : "Op", source.op());
    Operator parsed{name.empty() ? fmt::format("OP_{}", source.op()) : std::string(name), names_of(source.inputs()),
                    names_of(source.outputs()), read_attributes(file_, source, is_old_)};
    const std::string place = source.location() != nullptr ? file_.text(source.location()->text()) : "";
    if (!place.empty()) parsed.attributes.set(location, place);
    return parsed;
  }

  FlatFile file_;
  flatbuffers::Verifier verifier_;
  bool is_old_ = false;
  bool has_own_tag_ = false;
  bool has_foreign_tag_ = false;
};

}  // namespace

const Block& Program::block_named(const std::string& name, const Block& from) const {
  if (const auto region = regions.find(name); region != regions.end()) return blocks[region->second];
  const auto block = within.find({from.region, name});
  require(block != within.end(), "it is damaged: there is no graph called '{}'", name);
  return blocks[block->second];
}

Program parse(FlatFile file) { return Parser(std::move(file)).run(); }

}  // namespace passlens::tosa
