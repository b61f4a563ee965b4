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

Names names_of(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* items) {
  Names names;
  std::ranges::transform(items_of(items), std::back_inserter(names), text_of);
  return names;
}

/// Weights may follow the FlatBuffer, beyond the size that one can have.
flatbuffers::Verifier verifier_of(const std::string& file) {
  constexpr int deepest = 16;
  const auto size =
      static_cast<flatbuffers::uoffset_t>(std::min<std::size_t>(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1));
  return flatbuffers::Verifier(reinterpret_cast<const std::uint8_t*>(file.data()), size, deepest, size);
}

class Parser {
 public:
  explicit Parser(std::string file)
      : file_(std::make_shared<const std::string>(std::move(file))), verifier_(verifier_of(*file_)) {}

  Program run() {
    require(wire::VerifyGraphBuffer(verifier_), "{}", damaged);
    const wire::Graph& graph = *wire::GetGraph(file_->data());
    const wire::Version& version = *graph.version();
    is_old_ = version.major() == 0 && version.minor() == 80;
    require(is_old_ || version.major() == 1, "it has version {}.{} of TOSA, and passlens reads 0.80 and 1.0",
            version.major(), version.minor());
    Program program;
    std::size_t index = 0;
    for (const wire::Region* region : items_of(graph.regions())) {
      for (const wire::Block* block : items_of(region->blocks())) {
        program.regions.try_emplace(text_of(region->name()), program.blocks.size());
        program.within.try_emplace({index, text_of(block->name())}, program.blocks.size());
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
  Block parse_block(const wire::Block& source, std::size_t region) {
    Block block{region, names_of(source.inputs()), names_of(source.outputs()), {}, {}};
    const auto declare = [&](const auto& item) {
      const std::string name = text_of(item.name());
      concerning(fmt::format("it is damaged: the tensor '{}'", name),
                 [&] { require(block.tensors.emplace(name, declaration_of(item)).second, "it is declared twice"); });
    };
    for (const wire::Tensor* tensor : items_of(source.tensors())) declare(*tensor);
    for (const wire::Shape* shape : items_of(source.shapes())) declare(*shape);
    for (const wire::Operator* item : items_of(source.operators())) block.operators.push_back(parse_operator(*item));
    return block;
  }

  std::span<const std::byte> data_of(const wire::Tensor& tensor) const {
    if (tensor.offset() <= 1) return bytes_of(tensor.data());
    require(tensor.offset() <= file_->size() && tensor.size() <= file_->size() - tensor.offset(),
            "its data lies beyond the end of the file");
    return std::as_bytes(std::span(*file_)).subspan(tensor.offset(), tensor.size());
  }

  Declaration declaration_of(const wire::Tensor& tensor) const {
    const Ints dims = ints_of(tensor.shape());
    require(std::ranges::all_of(dims, [](Int dim) { return dim >= unknown_dim; }), "it has the shape {}",
            shape_text(dims));
    element_count(dims);  // Throws if it is too large to count.
    const std::string_view element = name_in(is_old_ ? "OldElement" : "Element", tensor.type());
    Declaration declared{.type = {tensor.scale_type() == 0 ? dtype_of_element(element) : DType::unknown},
                         .is_int4 = element == "INT4",
                         .is_variable = tensor.is_variable(),
                         .variable_name = text_of(tensor.variable_name())};
    if (!tensor.is_unranked()) declared.type.shape = dims;
    if (declared.type.dtype == DType::unknown) {
      declared.problem = fmt::format("it has the element type {}, which passlens cannot read",
                                     element.empty() ? std::to_string(tensor.type()) : element);
    } else if (const std::span bytes = data_of(tensor); !bytes.empty()) {
      // Version 0.80 stores a bfloat16 in the four bytes of a float.
      const Tensor stored = unpack(is_old_ && element == "BF16" ? "FP32" : element, dims, bytes, file_);
      declared.contents = kernels::cast(stored, declared.type.dtype).value();
    }
    return declared;
  }

  Declaration declaration_of(const wire::Shape& shape) const {
    const Ints dims{Int{shape.rank()}};
    const std::span bytes = bytes_of(shape.data());
    return {{DType::i64, dims}, bytes.empty() && dims[0] > 0 ? Tensor() : unpack("SHAPE", dims, bytes, file_)};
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
                    names_of(source.outputs()), read_attributes(source, is_old_)};
    const std::string place = source.location() != nullptr ? text_of(source.location()->text()) : "";
    if (!place.empty()) parsed.attributes.set(location, place);
    return parsed;
  }

  std::shared_ptr<const std::string> file_;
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

Program parse(std::string file) { return Parser(std::move(file)).run(); }

}  // namespace passlens::tosa
