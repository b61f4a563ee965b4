#include "core/formats/numpy/numpy.h"

#include <fmt/ranges.h>
#include <zip.h>

#include <charconv>
#include <deque>
#include <numeric>

#include "core/ir/limits.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/slicing.h"

namespace passlens::numpy {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

constexpr auto type_codes = std::to_array<std::pair<std::string_view, DType>>({
    {"b1", DType::boolean},
    {"i1", DType::i8},
    {"i2", DType::i16},
    {"i4", DType::i32},
    {"i8", DType::i64},
    {"u1", DType::u8},
    {"u2", DType::u16},
    {"u4", DType::u32},
    {"u8", DType::u64},
    {"f2", DType::f16},
    {"f4", DType::f32},
    {"f8", DType::f64},
    {"V2", DType::bf16},  // As ml_dtypes and Arm's tools save it.
});

/// The header is a Python dictionary. This is its text from the value of `key` on.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = colon == std::string_view::npos ? colon : header.find_first_not_of(' ', colon + 1);
  require(start != std::string_view::npos, "its header has no '{}'", key);
  return header.substr(start);
}

Ints parse_shape(std::string_view text) {
  Ints dims;
  text = text.substr(0, text.find(')'));
  for (std::size_t at = 0; (at = text.find_first_of("-0123456789", at)) != std::string_view::npos;) {
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), dims.emplace_back());
    require(error == std::errc(), "its shape is not valid");
    at = end - text.data();
  }
  return dims;
}

Tensor decode(std::string contents) {
  constexpr std::size_t length_offset = 8;
  const auto file = std::make_shared<std::string>(std::move(contents));
  require(file->starts_with(magic) && file->size() >= length_offset + 4, "it is not a NumPy array");
  const std::size_t length_size = (*file)[magic.size()] == 1 ? 2 : 4;
  std::uint32_t header_size = 0;
  std::copy_n(file->data() + length_offset, length_size, reinterpret_cast<char*>(&header_size));
  const std::size_t data_offset = length_offset + length_size + header_size;
  require(data_offset <= file->size(), "it is cut off");
  const auto header = std::string_view(*file).substr(length_offset + length_size, header_size);

  std::string_view code = entry(header, "descr").substr(1);
  code = code.substr(0, code.find('\''));
  const auto type =
      std::ranges::find_if(type_codes, [&](const auto& row) { return code.size() == 3 && code.ends_with(row.first); });
  require(type != type_codes.end(), "its element type '{}' is not a plain number", code.substr(0, 32));
  const DType dtype = type->second;
  const std::span<char> data = std::span(*file).subspan(data_offset);
  for (std::size_t at = 0; code[0] == '>' && at + size_of(dtype) <= data.size(); at += size_of(dtype)) {
    std::ranges::reverse(data.subspan(at, size_of(dtype)));
  }
  if (dtype == DType::boolean) std::ranges::transform(data, data.begin(), [](char c) { return c != 0; });

  Ints dims = parse_shape(entry(header, "shape"));
  if (!entry(header, "fortran_order").starts_with("True")) return Tensor::view(dtype, dims, std::as_bytes(data), file);
  Ints reversed_axes(dims.size());
  std::iota(reversed_axes.rbegin(), reversed_axes.rend(), 0);
  std::ranges::reverse(dims);
  return kernels::transpose(Tensor::view(dtype, dims, std::as_bytes(data), file), reversed_axes).value();
}

std::string encode(const Tensor& given) {
  constexpr std::size_t alignment = 64;
  const Tensor tensor = given.dtype() == DType::bf16 ? kernels::cast(given, DType::f32).value() : given;
  const std::string_view code =
      std::ranges::find(type_codes, tensor.dtype(), [](const auto& row) { return row.second; })->first;
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", code[1] == '1' ? '|' : '<', code,
                  fmt::join(tensor.dims(), ", "), tensor.rank() == 1 ? "," : "");
  header.append(alignment - 1 - ((magic.size() + 4 + header.size()) % alignment), ' ').push_back('\n');
  std::string file(magic);
  file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return file.append(header).append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
}

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(const Path& path, int flags) {
  int code = 0;
  Archive archive(zip_open(to_string(path).c_str(), flags, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("it cannot be opened as an .npz file: {}", cause);
}

std::vector<zip_stat_t> members_of(zip_t* archive) {
  std::vector<zip_stat_t> members(zip_get_num_entries(archive, 0));
  auto room = static_cast<std::uint64_t>(limits().file_bytes);
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (zip_stat_index(archive, index, 0, &members[index]) != 0) fail("{}", zip_strerror(archive));
    if (members[index].size > room) fail("it unpacks to more than the limit of {}", size_text(limits().file_bytes));
    room -= members[index].size;
  }
  return members;
}

/// Beyond the size of the archive, a member gets memory only as it proves to need it.
std::string read_member(zip_t* archive, std::size_t archive_size, const zip_stat_t& member) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  if (!file) fail("{}", zip_strerror(archive));
  const auto read = [&](char* into, std::size_t wanted, std::size_t expected) {
    const zip_int64_t count = zip_fread(file.get(), into, wanted);
    if (std::cmp_not_equal(count, expected))
      fail("it is damaged: {}", count < 0 ? zip_file_strerror(file.get()) : "it does not have its stated size");
  };
  std::string contents;
  while (contents.size() < member.size) {
    const std::size_t done = contents.size();
    const std::size_t more = std::min<std::size_t>(member.size - done, archive_size + (3 * done));
    contents.resize(done + more);
    read(&contents[done], more, more);
  }
  // Asking for one byte more reaches the end, where the checksum is compared.
  char beyond = 0;
  read(&beyond, 1, 0);
  return contents;
}

void write_archive(const Path& path, std::span<const std::pair<std::string, Tensor>> tensors) {
  std::deque<std::string> members;
  Archive archive = open_archive(path, ZIP_CREATE | ZIP_TRUNCATE);
  for (const auto& [name, tensor] : tensors) {
    const std::string& bytes = members.emplace_back(encode(tensor));
    zip_source_t* source = zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(), source, ZIP_FL_OVERWRITE);
    if (index < 0) zip_source_free(source);
    if (index < 0 || zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) != 0)
      fail("{}", zip_strerror(archive.get()));
  }
  if (zip_close(archive.get()) != 0) fail("it cannot be written: {}", zip_strerror(archive.get()));
  std::ignore = archive.release();
}

}  // namespace

Tensor read_npy(const Path& path) {
  return concerning(to_string(path), [&] { return decode(read_file(path)); });
}

NamedTensors read_npz(const Path& path) {
  return concerning(to_string(path), [&] {
    const std::size_t size = size_to_read(path);
    require(size > 0, "it is empty");
    const Archive archive = open_archive(path, ZIP_RDONLY);
    NamedTensors tensors;
    for (const zip_stat_t& member : members_of(archive.get())) {
      std::string name = member.name;
      if (name.ends_with('/')) continue;
      if (name.ends_with(".npy")) name.resize(name.size() - 4);
      tensors[name] = concerning(name, [&] { return decode(read_member(archive.get(), size, member)); });
    }
    return tensors;
  });
}

void write_npy(const Path& path, const Tensor& tensor) {
  concerning(to_string(path), [&] { write_file(path, encode(tensor)); });
}

void write_npz(const Path& path, std::span<const std::pair<std::string, Tensor>> tensors) {
  concerning(to_string(path), [&] {
    // libzip writes no file for an archive without members. This is the end record that makes one.
    if (tensors.empty()) return write_file(path, std::string("PK\x05\x06").append(18, '\0'));
    replace_file(path, [&](const Path& draft) { write_archive(draft, tensors); });
  });
}

}  // namespace passlens::numpy
