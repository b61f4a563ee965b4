#pragma once

#include <flatbuffers/flatbuffers.h>

#include <map>

#include "core/formats/files.h"
#include "core/ir/tensor.h"

namespace passlens {

/// A FlatBuffer on its way to a file. Weights are not copied into it: they are written behind it, from where they are.
class FlatOutput {
 public:
  using Data = flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>;

  /// The table that `create` makes, given what to put into `field` for the bytes of `tensor`.
  template <class Create>
  auto table_with(const Tensor& tensor, flatbuffers::voffset_t field, const Create& create) {
    const auto table = create(data_for(tensor));
    if (is_large(tensor)) links_.push_back({table.o, field, place_behind(tensor)});
    return table;
  }

  /// After the builder's `Finish`. `what` names the kind of file, for the message if it is too large.
  void write(const Path& path, std::string_view what);

  flatbuffers::FlatBufferBuilder builder;

 private:
  /// A field that is to point behind the FlatBuffer.
  struct Link {
    flatbuffers::uoffset_t table;
    flatbuffers::voffset_t field;
    std::size_t target;
  };

  static bool is_large(const Tensor& tensor);
  Data data_for(const Tensor& tensor);
  std::size_t place_behind(const Tensor& tensor);

  std::map<Hash, Data> inside_;
  std::map<std::pair<const std::byte*, std::size_t>, std::size_t> places_;
  std::vector<Tensor> behind_;
  std::size_t size_behind_ = 0;
  std::vector<Link> links_;
};

}  // namespace passlens
