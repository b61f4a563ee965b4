#include "core/ir/tensor.h"

#include <cstring>
#include <mutex>

#include "core/ir/limits.h"

namespace passlens {
namespace {

constexpr std::size_t cache_line = 64;

}  // namespace

struct Tensor::Storage {
  std::shared_ptr<const void> owner;
  std::once_flag hashed;
  Hash hash;
};

Tensor Tensor::build(DType dtype, Ints dims, const std::function<void(std::byte*)>& fill) {
  const std::size_t size = tensor_bytes(dtype, dims);
  std::size_t room = size + cache_line;
  const std::shared_ptr<void> memory(::operator new(room), [](void* block) { ::operator delete(block); });
  void* start = memory.get();
  auto* data = static_cast<std::byte*>(std::align(cache_line, size, start, room));
  if (size > 0) fill(data);
  return view(dtype, std::move(dims), {data, size}, memory);
}

Tensor Tensor::view(DType dtype, Ints dims, std::span<const std::byte> bytes, std::shared_ptr<const void> owner) {
  if (const std::size_t needed = tensor_bytes(dtype, dims); bytes.size() != needed) {
    fail("{} takes {} bytes, but there are {}", Type{dtype, dims}, needed, bytes.size());
  }
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % size_of(dtype) != 0) {
    return build(dtype, std::move(dims), [&](std::byte* data) { std::ranges::copy(bytes, data); });
  }
  Tensor tensor;
  tensor.dtype_ = dtype;
  tensor.size_ = element_count(dims);
  tensor.dims_ = std::move(dims);
  tensor.data_ = bytes.data();
  tensor.storage_ = std::make_shared<Storage>();
  tensor.storage_->owner = std::move(owner);
  return tensor;
}

Tensor Tensor::filled(DType dtype, Ints dims, double value) {
  return dispatch_any(dtype, [&]<class T>(T) {
    return build<T>(dims, [&](std::span<T> out) { std::ranges::fill(out, convert<T>(value)); });
  });
}

Tensor Tensor::of(DType dtype, Ints dims, const std::vector<double>& values) {
  require(element_count(dims) == std::ssize(values), "{} values do not fill the shape {}", values.size(),
          shape_text(dims));
  return dispatch_any(dtype, [&]<class T>(T) {
    return build<T>(dims, [&](std::span<T> out) { std::ranges::transform(values, out.begin(), convert<T, double>); });
  });
}

Tensor Tensor::indices(const Ints& values, DType dtype) {
  return dispatch<std::int32_t, std::int64_t>(dtype, [&]<class T>(T) {
    return build<T>({std::ssize(values)}, [&](std::span<T> out) {
      std::ranges::transform(values, out.begin(), [&](Int value) {
        require(std::in_range<T>(value), "{} does not fit in {}", value, dtype);
        return static_cast<T>(value);
      });
    });
  });
}

double Tensor::at(Int index) const {
  require(index >= 0 && index < size_, "there is no element {} among {}", index, size_);
  return dispatch_any(dtype_, [&]<class T>(T) { return convert<double>(values<T>()[index]); });
}

Ints Tensor::ints() const {
  require(is_integer(dtype_), "it needs integers, not {}", dtype_);
  Ints result(size_);
  dispatch_any(dtype_, [&]<class T>(T) { std::ranges::transform(values<T>(), result.begin(), convert<Int, T>); });
  return result;
}

bool Tensor::is_all(double value) const {
  if (!is_float(dtype_) && size_ > 0 && at(0) != value) return false;
  return size_ > 0 && dispatch_any(dtype_, [&]<class T>(T) {
           return std::ranges::all_of(values<T>(), [wanted = convert<T>(value)](T x) { return x == wanted; });
         });
}

Tensor Tensor::reshaped(Ints dims) const {
  if (tensor_bytes(dtype_, dims) != bytes().size()) {
    fail("{} cannot take the shape {}", type(), shape_text(dims));
  }
  Tensor result = *this;
  result.dims_ = std::move(dims);
  return result;
}

Hash Tensor::hash() const {
  if (!storage_) return {};
  std::call_once(storage_->hashed, [&] { storage_->hash = hash_bytes(bytes()); });
  return hash_of(dtype_, dims_, storage_->hash);
}

bool Tensor::operator==(const Tensor& other) const {
  if (dtype_ != other.dtype_ || dims_ != other.dims_) return false;
  return data_ == other.data_ || size_ == 0 || std::memcmp(data_, other.data_, bytes().size()) == 0;
}

std::string element_text(const Tensor& tensor, Int index) {
  return dispatch_any(tensor.dtype(), [&]<class T>(T) {
    using Printable = std::conditional_t<std::is_class_v<T>, float, T>;
    return fmt::to_string(static_cast<Printable>(tensor.values<T>()[index]));
  });
}

Ints unravel(Int index, const Ints& dims) {
  Ints position(dims.size());
  for (std::size_t axis = dims.size(); axis-- > 0; index /= dims[axis]) position[axis] = index % dims[axis];
  return position;
}

std::string to_string(const Tensor& tensor, Int most) {
  if (tensor.rank() == 0) return element_text(tensor, 0);
  std::string text;
  for (Int i = 0; i < std::min(tensor.size(), most); ++i) text += (i > 0 ? ", " : "") + element_text(tensor, i);
  return fmt::format("[{}{}]", text, tensor.size() > most ? ", …" : "");
}

}  // namespace passlens
