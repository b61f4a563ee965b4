#include <schemas/recording_generated.h>

#include <unordered_map>

#include "core/formats/flat_output.h"
#include "core/recording/recording.h"

namespace passlens {
namespace {

using flatbuffers::Offset;
namespace r = recorded;

bool differ_only_in_wiring(NodeData a, const NodeData& b) {
  if (a.operands.size() != b.operands.size()) return false;
  a.operands = b.operands;
  return a == b;
}

class Writer {
 public:
  void run(const Path& path, const Recording& recording) {
    const History& history = *recording.history;
    const Ending& ending = recording.compilation.ending;
    const auto each_text = [&](const auto& entry) {
      return r::CreateText(out_, text(entry.first), text(entry.second));
    };
    std::vector<Offset<r::Step>> steps;
    for (int number = 1; number <= history.size(); ++number) steps.push_back(step(history.step(number)));
    FinishRecordingBuffer(
        out_,
        r::CreateRecording(
            out_, Recording::format_version, text(recording.pipeline),
            list(recording.knobs, [&](const auto& knob) { return r::CreateKnob(out_, text(knob.first), knob.second); }),
            list(history.initial().ids(), [&](NodeId id) { return node(history.initial()[id]); }),
            out_.CreateVector(steps), static_cast<std::uint8_t>(ending.kind), ending.step, text(ending.message),
            list(recording.compilation.tallies, [&](const Tally& item) { return tally(item); }),
            list(recording.sources, each_text), list(recording.legal_when, each_text),
            list(recording.inputs,
                 [&](const auto& input) { return r::CreateInput(out_, text(input.first), tensor(input.second)); }),
            recording.report ? report(*recording.report) : 0, recording.envelope ? envelope(*recording.envelope) : 0,
            list(recording.edits.moves, [&](const Move& move) { return text(to_string(move)); }),
            list(recording.edits.strategies,
                 [&](const auto& entry) { return text(fmt::format("{}={}", entry.first, to_string(entry.second))); })));
    file_.write(path, "a recording");
  }

 private:
  template <class Range, class Write>
  auto list(const Range& items, const Write& write) -> Offset<flatbuffers::Vector<decltype(write(*items.begin()))>> {
    std::vector<decltype(write(*items.begin()))> offsets;
    for (const auto& item : items) offsets.push_back(write(item));
    return out_.CreateVector(offsets);
  }

  Offset<r::Envelope> envelope(const tflite::Envelope& item) {
    const auto pair = [&](const auto& entry) { return r::CreateText(out_, text(entry.first), text(entry.second)); };
    const auto signature = [&](const tflite::Signature& entry) {
      return r::CreateSignature(out_, text(entry.key), list(entry.inputs, pair), list(entry.outputs, pair));
    };
    const auto range = [&](const auto& entry) {
      return r::CreateRange(out_, text(entry.first), out_.CreateVector(entry.second.min),
                            out_.CreateVector(entry.second.max));
    };
    return r::CreateEnvelope(out_, item.format == tflite::Format::circle, text(item.description), text(item.graph_name),
                             list(item.signatures, signature), list(item.metadata, pair), list(item.ranges, range),
                             text(item.unkept));
  }

  Offset<flatbuffers::String> text(std::string_view content) {
    const auto [entry, is_new] = texts_.try_emplace(std::string(content));
    if (is_new) entry->second = out_.CreateString(entry->first);
    return entry->second;
  }

  Offset<r::Tensor> tensor(const Tensor& contents) {
    if (!contents) return 0;
    return file_.table_with(contents, r::Tensor::VT_DATA, [&](FlatOutput::Data data) {
      return r::CreateTensor(out_, text(to_string(contents.dtype())), out_.CreateVector(contents.dims()), data);
    });
  }

  Offset<r::Type> type(const Type& item) {
    const Quantization* q = item.quantization.get();
    return r::CreateType(out_, text(to_string(item.dtype)), item.shape ? out_.CreateVector(*item.shape) : 0,
                         q != nullptr ? r::CreateQuantizationDirect(out_, &q->scales, &q->zero_points, q->axis) : 0);
  }

  Offset<r::Attribute> attribute(std::string_view name, const Attribute::Variant& value) {
    const auto scalar = [&]<class T>(T) {
      return std::holds_alternative<T>(value) ? flatbuffers::Optional<T>(std::get<T>(value)) : flatbuffers::nullopt;
    };
    const auto* words = std::get_if<std::string>(&value);
    const auto* ints = std::get_if<Ints>(&value);
    const auto* dtype = std::get_if<DType>(&value);
    const auto* contents = std::get_if<Tensor>(&value);
    return r::CreateAttribute(out_, text(name), scalar(bool{}), scalar(Int{}), scalar(double{}),
                              words != nullptr ? text(*words) : 0, ints != nullptr ? out_.CreateVector(*ints) : 0,
                              dtype != nullptr ? text(to_string(*dtype)) : 0,
                              contents != nullptr ? tensor(*contents) : 0);
  }

  Offset<r::Node> node(const NodeData& item) {
    std::vector<r::Value> operands;
    for (const ValueId operand : item.operands) operands.emplace_back(operand.node, operand.result);
    const r::Value region(item.region.owner, item.region.index);
    return r::CreateNode(
        out_, text(item.op->name), text(item.name), out_.CreateVectorOfStructs(operands),
        list(item.attributes, [&](const auto& entry) { return attribute(entry.first, entry.second.variant()); }),
        list(item.results, [&](const Type& result) { return type(result); }), &region, out_.CreateVector(item.origins),
        text(item.problem));
  }

  Offset<r::Change> change(const Change& item) {
    if (!item.after) return r::CreateChange(out_, item.id);
    if (!item.before || !differ_only_in_wiring(*item.before, *item.after))
      return r::CreateChange(out_, item.id, node(*item.after));
    std::vector<r::Rewiring> rewired;
    for_each_rewiring(item.before, item.after, [&](std::uint32_t slot, ValueId, ValueId to) {
      rewired.emplace_back(slot, r::Value(to.node, to.result));
    });
    return r::CreateChange(out_, item.id, 0, out_.CreateVectorOfStructs(rewired));
  }

  Offset<r::Step> step(const Step& item) {
    const auto edit = [&](const Edit& e) {
      const r::Value subject(e.subject.node, e.subject.result);
      const r::Value other(e.other.node, e.other.result);
      return r::CreateEdit(out_, static_cast<std::uint8_t>(e.kind), &subject, &other, text(e.detail),
                           text(e.source.file), e.source.line);
    };
    return r::CreateStep(out_, text(item.phase), text(item.pass), text(item.rule), item.root, list(item.edits, edit),
                         list(item.changes, [&](const Change& each) { return change(each); }),
                         out_.CreateVector(item.read), item.loss, text(item.failure));
  }

  Offset<r::Tally> tally(const Tally& item) {
    return r::CreateTally(
        out_, text(item.pass), text(item.rule), item.applied,
        list(item.declined, [&](const auto& entry) { return r::CreateReason(out_, text(entry.first), entry.second); }));
  }

  Offset<r::Report> report(const triage::Report& item) {
    const auto verdict = [&](const triage::StepVerdict& v) {
      return r::CreateStepVerdict(out_, static_cast<std::uint8_t>(v.verdict), text(v.why));
    };
    const auto finding = [&](const triage::Finding& f) {
      const r::Value before(f.value.before.node, f.value.before.result);
      const r::Value after(f.value.after.node, f.value.after.result);
      return r::CreateFinding(out_, static_cast<std::uint8_t>(f.kind), f.step, text(f.message), &before, &after,
                              text(f.value_name), text(f.input_set), f.is_injected, tensor(f.before), tensor(f.after),
                              f.element, f.bound, f.changes_outputs);
    };
    return r::CreateReport(out_, list(item.steps, verdict), list(item.findings, finding), text(item.why_unchecked));
  }

  FlatOutput file_;
  flatbuffers::FlatBufferBuilder& out_ = file_.builder;
  std::unordered_map<std::string, Offset<flatbuffers::String>> texts_;
};

}  // namespace

void write_recording(const Path& path, const Recording& recording) {
  concerning(to_string(path), [&] { Writer().run(path, recording); });
}

}  // namespace passlens
