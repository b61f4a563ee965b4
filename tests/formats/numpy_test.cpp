#include "core/formats/numpy/numpy.h"

#include <QTest>

#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// What `numpy.savez_compressed` writes for the int32 array [1, 2, 3] under the name "a/b".
const std::string compressed =
    QByteArray::fromBase64(
        "UEsDBC0AAAAIAAAAIQDrwCsE//////////8HABQAYS9iLm5weQEAEACMAAAAAAAAAE0AAAAAAAAAm+wX6hsQychQxlCtnpJanFykbqWgbpNp"
        "oq6joJ6WX1RSlJgXn1+UkgoSd0vMKU4FihdnJBakAvkaxjqaOgq1ChQALkYGBgYmIGYGYgBQSwECLQMtAAAACAAAACEA68ArBE0AAACMAAAA"
        "BwAAAAAAAAAAAAAAgAEAAAAAYS9iLm5weVBLBQYAAAAAAQABADUAAACGAAAAAAA=")
        .toStdString();

std::string npy(std::string_view type, std::string_view shape, const char* hex, bool fortran = false,
                char version = 1) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran ? "True" : "False", shape);
  std::string file = std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size());
  return file.append(version == 1 ? 1 : 3, '\0') + header + QByteArray::fromHex(hex).toStdString();
}

}  // namespace

class NumpyTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

 private Q_SLOTS:
  void an_array_is_read_in_any_order_of_bytes_and_axes() {
    const std::vector<std::pair<std::string, const char*>> arrays{
        {npy("<f4", "2,", "0000c03f 000000c0"), "f32[2]{1.5,-2}"},
        {npy(">f4", "2,", "3fc00000 c0000000"), "f32[2]{1.5,-2}"},
        {npy(">i8", "", "0000000000000102"), "i64[]{258}"},
        {npy("<f2", "1,", "003c", false, 2), "f16[1]{1}"},
        {npy("|b1", "2,", "00 01"), "bool[2]{0,1}"},
        {npy("|u1", "2, 3", "01 04 02 05 03 06", true), "u8[2,3]{..}"},
        {npy("<f8", "0, 2", ""), "f64[0,2]{}"},
    };
    for (const auto& [file, expected] : arrays) {
      COMPARE_TEXT(disagreement({numpy::read_npy(scratch_.write("a.npy", file))}, tensors(expected), 0), "");
    }
  }

  void a_compressed_archive_is_read() {
    QVERIFY(numpy::read_npz(scratch_.write("a.npz", compressed)) == (NamedTensors{{"a/b", tensors("i32[3]{..}")[0]}}));
  }

  void an_array_is_written_with_its_elements_aligned() {
    numpy::write_npy(scratch_ / "a.npy", tensors("u8[2]{65,66}")[0]);
    const std::string file = read_file(scratch_ / "a.npy");
    QVERIFY(file.substr(10).starts_with("{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }"));
    COMPARE_TEXT(file.substr(127), "\nAB");
  }

  void what_is_written_is_read_back() {
    for (const char* text : {"f32[2,3]{~}; f16[]{3}; bool[4]{~}; i64[0]{}", "i8[1]{-1}"}) {
      std::vector<std::pair<std::string, Tensor>> named;
      for (const Tensor& tensor : tensors(text)) named.emplace_back(fmt::format("größe/{}:0", named.size()), tensor);
      numpy::write_npz(scratch_ / "a.npz", named);
      QVERIFY(numpy::read_npz(scratch_ / "a.npz") == NamedTensors(named.begin(), named.end()));
    }
  }

  void a_bad_array_is_refused_with_the_cause() {
    const std::vector<std::pair<std::string, const char*>> files{
        {"1, 2, 3, 4, 5, 6", "a.npy: it is not a NumPy array"},
        {npy("<f4", "2,", "").substr(0, 30), "it is cut off"},
        {npy("<f4", "2,", "0000"), "takes 8 bytes, but there are 2"},
        {npy("|O", "1,", "00"), "'|O' is not a plain number"},
        {npy("<f4", "-1,", ""), "cannot have the type"},
    };
    for (const auto& file : files)
      VERIFY_MENTIONS(error_of([&] { numpy::read_npy(scratch_.write("a.npy", file.first)); }), file.second);
  }

  void a_bad_archive_is_refused_with_the_cause() {
    std::string damaged = compressed;
    damaged[80] ^= 1;
    const std::vector<std::pair<std::string, const char*>> files{
        {"", "a.npz: it is empty"},
        {compressed.substr(0, 90), "cannot be opened as an .npz"},
        {damaged, "a/b: it is damaged"}};
    for (const auto& file : files)
      VERIFY_MENTIONS(error_of([&] { numpy::read_npz(scratch_.write("a.npz", file.first)); }), file.second);
  }
};

QTEST_GUILESS_MAIN(NumpyTest)
#include "numpy_test.moc"
