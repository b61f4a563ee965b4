#include <QTest>

#include "core/dialects/registry.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tosa/tosa.h"
#include "core/kernels/elementwise.h"
#include "core/passes/pipelines.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

/// The sample has small files from Arm's generator, some of them rewritten by Arm's serialiser for 0.80, with what the
/// reference model makes of them. `tests/oracle/tosa_reference.py --sample` writes it. A file is under `CASE/STATUS`,
/// and its tensors under `CASE/STATUS/in/NAME` and `CASE/STATUS/out/NAME`.
class TosaSampleTest : public QObject {
  Q_OBJECT

  void add_cases(std::string_view status) const {
    QTest::addColumn<QByteArray>("key");
    for (const auto& [key, tensor] : sample_) {
      if (key.ends_with(status)) QTest::newRow(key.c_str()) << QByteArray::fromStdString(key);
    }
  }

  Snapshot read(const std::string& key) const {
    write_file(scratch_ / "case.tosa", sample_.at(key).bytes());
    return tosa::read(scratch_ / "case.tosa");
  }

  std::vector<Tensor> run(const std::string& key, const Snapshot& graph) const {
    NamedTensors given;
    for (const auto& [name, tensor] : sample_) {
      if (name.starts_with(key + "/in/")) given.emplace(name.substr(key.size() + 4), tensor);
    }
    std::vector<std::string> notes;
    return outputs_of(graph, match_inputs(graph, given, notes));
  }

  std::string differences(const std::string& key, const Snapshot& graph) const {
    std::vector<Tensor> actual = run(key, graph);
    std::vector<Tensor> expected;
    for (const NodeId id : graph.outputs()) {
      const Tensor& saved = sample_.at(key + "/out/" + graph[id].name);
      const bool was_widened = actual[expected.size()].dtype() == DType::bf16;
      expected.push_back(was_widened ? kernels::cast(saved, DType::bf16).value() : saved);
    }
    const DType dtype = expected.front().dtype();
    return disagreement(actual, expected, !is_float(dtype) ? 0 : dtype == DType::f32 ? 2e-5 : 2e-2);
  }

  NamedTensors sample_ = numpy::read_npz(Path(PASSLENS_SOURCE_DIR) / "tests/formats/tosa_sample.npz");
  Scratch scratch_;

 private Q_SLOTS:
  void a_valid_file_gives_the_reference_models_values_data() { add_cases("/valid"); }
  void a_valid_file_gives_the_reference_models_values() {
    QFETCH(QByteArray, key);
    const Snapshot graph = read(key.toStdString());
    COMPARE_TEXT(differences(key.toStdString(), graph), "");
    for (const Snapshot& written : {graph, Run(graph, builtin_pipeline("tosa")).graph}) {
      tosa::write(scratch_ / "again.tosa", written);
      COMPARE_TEXT(differences(key.toStdString(), tosa::read(scratch_ / "again.tosa")), "");
    }
  }

  void a_file_that_the_reference_model_refuses_is_refused_data() { add_cases("/error"); }
  void a_file_that_the_reference_model_refuses_is_refused() {
    QFETCH(QByteArray, key);
    QVERIFY(error_of([&] { run(key.toStdString(), read(key.toStdString())); }) != "no error");
  }

  void the_sample_has_every_op_that_has_small_cases() {
    std::set<std::string_view> missing;
    for (const Op& op : all_ops()) {
      if (op.dialect() == "tosa") missing.insert(op.short_name());
    }
    for (const auto& [key, tensor] : sample_) {
      const Snapshot graph = key.ends_with("/valid") ? read(key) : Snapshot();
      for (const NodeId id : graph.ids()) missing.erase(graph[id].op->short_name());
    }
    COMPARE_TEXT(fmt::to_string(fmt::join(missing, " ")), "FFT2D RFFT2D VARIABLE VARIABLE_READ VARIABLE_WRITE");
  }

  void a_damaged_file_is_refused_by_name_or_read() {
    for (const char* key : {"while_loop float/valid", "conv2d 0.80/valid", "rescale integer/valid"}) {
      const std::span bytes = sample_.at(key).bytes();
      for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::vector<std::byte> damaged(bytes.begin(), bytes.end());
        damaged[at] ^= std::byte{0x55};
        for (const std::span contents : {std::span<const std::byte>(damaged), bytes.first(at)}) {
          write_file(scratch_ / "bad.tosa", contents);
          const std::string error = error_of([&] { tosa::read(scratch_ / "bad.tosa"); });
          if (error != "no error") VERIFY_MENTIONS(error, "bad.tosa: ");
        }
      }
    }
  }
};

QTEST_GUILESS_MAIN(TosaSampleTest)
#include "tosa_sample_test.moc"
