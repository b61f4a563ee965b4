#include <schemas/recording_generated.h>

#include "core/ir/regions.h"
#include "core/ir/verifier.h"
#include "core/recording/recording.h"

namespace passlens {
namespace {

namespace r = recorded;

void expect(bool is_sound, std::string_view what) { require(is_sound, "it is damaged: {}", what); }

std::string_view name(const flatbuffers::String* text) { return intern(text->string_view()); }
ValueId value(const r::Value* item) { return {item->node(), item->result()}; }

template <class T>
std::vector<T> copy(const flatbuffers::Vector<T>* items) {
  return {items->begin(), items->end()};
}

template <class Enum>
Enum enumerator(std::uint8_t number, Enum last) {
  expect(number <= static_cast<std::uint8_t>(last), "a kind is out of range");
  return static_cast<Enum>(number);
}

DType dtype(const flatbuffers::String* text) {
  const std::optional<DType> parsed = parse_dtype(text->string_view());
  if (!parsed) fail("it has the unknown element type '{}'", text->string_view());
  return *parsed;
}

Type type(const r::Type& item) {
  Type result{.dtype = dtype(item.dtype())};
  if (item.shape() != nullptr) result.shape = copy(item.shape());
  if (const r::Quantization* q = item.quantization()) {
    result.quantization =
        std::make_shared<const Quantization>(Quantization{copy(q->scales()), copy(q->zero_points()), q->axis()});
  }
  return result;
}

Texts texts(const flatbuffers::Vector<flatbuffers::Offset<r::Text>>& items) {
  Texts result;
  for (const r::Text* item : items) result.emplace(item->key()->str(), item->text()->str());
  return result;
}

tflite::Envelope envelope(const r::Envelope& item) {
  const auto pairs = [](const flatbuffers::Vector<flatbuffers::Offset<r::Text>>* items) {
    tflite::TextPairs result;
    for (const r::Text* pair : *items) result.emplace_back(pair->key()->str(), pair->text()->str());
    return result;
  };
  tflite::Envelope result{.format = item.is_circle() ? tflite::Format::circle : tflite::Format::tflite,
                          .description = item.description()->str(),
                          .graph_name = item.graph_name()->str(),
                          .metadata = pairs(item.metadata()),
                          .unkept = item.unkept()->str()};
  for (const r::Signature* signature : *item.signatures())
    result.signatures.push_back({signature->key()->str(), pairs(signature->inputs()), pairs(signature->outputs())});
  for (const r::Range* range : *item.ranges())
    result.ranges[range->tensor()->str()] = {copy(range->min()), copy(range->max())};
  return result;
}

class Reader {
 public:
  explicit Reader(std::string contents) : file_(std::make_shared<const std::string>(std::move(contents))) {}

  Recording run() {
    constexpr int deepest = 16;
    expect(file_->size() < FLATBUFFERS_MAX_BUFFER_SIZE, "it is too large");
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(file_->data()), file_->size(), deepest,
                                   FLATBUFFERS_MAX_BUFFER_SIZE);
    require(r::VerifyRecordingBuffer(verifier),
            "it is a recording that is cut off or damaged, or comes from a newer passlens");
    const r::Recording& root = *r::GetRecording(file_->data());
    require(root.version() <= Recording::format_version, "it has format version {}, and this passlens reads up to {}",
            root.version(), Recording::format_version);

    Recording recording{.pipeline = root.pipeline()->str(),
                        .history = history(root),
                        .sources = texts(*root.sources()),
                        .legal_when = texts(*root.legal_when())};
    for (const r::Knob* knob : *root.knobs()) recording.knobs[knob->name()->str()] = knob->is_on();
    const Ending::Kind kind = enumerator(root.ending(), Ending::Kind::rule_failed);
    if (kind != Ending::Kind::finished && kind != Ending::Kind::rule_failed) expect_step(root.ending_step());
    recording.compilation.ending = {kind, root.ending_step(), root.ending_message()->str()};
    for (const r::Tally* item : *root.tallies()) {
      Tally& tally =
          recording.compilation.tallies.emplace_back(Tally{name(item->pass()), name(item->rule()), item->applied()});
      for (const r::Reason* reason : *item->declined()) tally.declined[name(reason->reason())] = reason->count();
    }
    for (const r::Input* input : *root.inputs()) recording.inputs[input->name()->str()] = tensor(input->tensor());
    if (root.report() != nullptr) recording.report = report(*root.report());
    if (root.envelope() != nullptr) recording.envelope = envelope(*root.envelope());
    if (root.moves() != nullptr && root.strategies() != nullptr) {
      for (const auto* move : *root.moves()) recording.edits.moves.push_back(Move::parse(move->str()));
      for (const auto* strategy : *root.strategies()) recording.edits.set_strategy(strategy->str());
    }
    return recording;
  }

 private:
  void expect_step(int number) const { expect(number >= 1 && number <= step_count_, "it names a step that it lacks"); }

  Tensor tensor(const r::Tensor* item) const {
    if (item == nullptr) return {};
    return Tensor::view(dtype(item->dtype()), copy(item->dims()),
                        std::as_bytes(std::span(item->data()->data(), item->data()->size())), file_);
  }

  Attribute attribute(const r::Attribute& item) const {
    if (const auto flag = item.flag()) return *flag;
    if (const auto integer = item.integer()) return *integer;
    if (const auto real = item.real()) return *real;
    if (item.text() != nullptr) return item.text()->str();
    if (item.ints() != nullptr) return copy(item.ints());
    if (item.dtype() != nullptr) return dtype(item.dtype());
    expect(item.tensor() != nullptr, "an attribute has no value");
    return tensor(item.tensor());
  }

  NodeVersion node(NodeId id, const r::Node& item) const {
    NodeData data{.id = id,
                  .op = find_op(item.op()->string_view()),
                  .name = item.name()->str(),
                  .region = {item.region()->node(), item.region()->result()},
                  .origins = copy(item.origins()),
                  .problem = item.problem()->str()};
    // Control flow was once unknown, and the recordings of that time have no regions for it.
    if (data.op == nullptr || (data.op->region_count > 0 && data.problem == "this op is not implemented")) {
      data.op = &opaque_op(item.op()->string_view());
      if (data.problem.empty()) data.problem = "this op is not implemented";
    }
    for (const r::Value* operand : *item.operands()) data.operands.push_back(value(operand));
    for (const r::Attribute* entry : *item.attributes())
      data.attributes.set(entry->name()->string_view(), attribute(*entry));
    data.attributes = data.op->with_defaults(std::move(data.attributes));
    for (const r::Type* result : *item.results()) data.results.push_back(type(*result));
    const auto is_in_range = [&](NodeId other) { return other < id_limit_; };
    expect(std::ranges::all_of(data.operands, [&](ValueId operand) { return !operand || is_in_range(operand.node); }) &&
               std::ranges::all_of(data.origins, is_in_range),
           "a node refers to one that does not exist");
    expect(!data.is(Category::input) || data.results.size() == 1, "an input has no type");
    expect(!data.is(Category::output) || !data.operands.empty(), "an output reads nothing");
    return std::make_shared<const NodeData>(std::move(data));
  }

  static void expect_place(const Snapshot& graph, NodeId id) {
    if (!graph.contains(id)) {
      expect(graph.members({id, 0}).empty() && graph.members({id, 1}).empty(), "a region outlives its node");
      return;
    }
    for (const RegionId region : path_to(graph, graph[id].region))
      expect(region.index < graph[region.owner].op->region_count, "a node is in a region that does not exist");
  }

  Step step(const r::Step& item, Snapshot& graph) {
    Step result{.phase = name(item.phase()),
                .pass = name(item.pass()),
                .rule = name(item.rule()),
                .root = item.root(),
                .read = copy(item.read()),
                .loss = item.loss(),
                .failure = item.failure()->str()};
    expect(item.edits()->size() > 0 && item.changes()->size() > 0, "a step is empty");
    const auto existed = [&](NodeId id) { return graph.contains(id); };
    expect((result.root == no_node || existed(result.root)) && std::ranges::all_of(result.read, existed),
           "a step reads a node that does not exist");
    for (const r::Edit* edit : *item.edits()) {
      const Edit::Kind kind = enumerator(edit->kind(), Edit::Kind::erase);
      result.edits.push_back({kind,
                              value(edit->subject()),
                              value(edit->other()),
                              name(edit->detail()),
                              {edit->file()->string_view(), edit->line()}});
      if (kind == Edit::Kind::create) ++id_limit_;
    }
    for (const r::Change* change : *item.changes()) {
      const NodeId id = change->id();
      expect(id < id_limit_ && (result.changes.empty() || id > result.changes.back().id) &&
                 (existed(id) || change->after() != nullptr),
             "a step changes a node that does not exist");
      result.changes.push_back(
          {id, graph.version(id), change->after() != nullptr ? node(id, *change->after()) : nullptr});
      graph.put(id, result.changes.back().after);
    }
    for (const Change& change : result.changes) expect_place(graph, change.id);
    return result;
  }

  std::shared_ptr<const History> history(const r::Recording& root) {
    Snapshot graph;
    id_limit_ = root.initial()->size();
    for (NodeId id = 0; id < id_limit_; ++id) graph.put(id, node(id, *root.initial()->Get(id)));
    verify_acyclic(graph);
    for (NodeId id = 0; id < id_limit_; ++id) expect_place(graph, id);
    const auto result = std::make_shared<History>(graph);
    for (const r::Step* item : *root.steps()) result->append(step(*item, graph));
    step_count_ = result->size();
    return result;
  }

  triage::Report report(const r::Report& item) const {
    triage::Report result{.why_unchecked = item.why_unchecked()->str()};
    for (const r::StepVerdict* verdict : *item.steps()) {
      result.steps.push_back({enumerator(verdict->verdict(), triage::Verdict::unchecked), name(verdict->why())});
    }
    for (const r::Finding* f : *item.findings()) {
      expect_step(f->step());
      result.findings.push_back({enumerator(f->kind(), triage::Finding::Kind::budget_spent),
                                 f->step(),
                                 f->message()->str(),
                                 {value(f->value_before()), value(f->value_after())},
                                 f->value_name()->str(),
                                 f->input_set()->str(),
                                 f->is_injected(),
                                 tensor(f->before()),
                                 tensor(f->after()),
                                 f->element(),
                                 f->bound(),
                                 f->changes_outputs()});
      expect(f->element() < std::min(result.findings.back().before.size(), result.findings.back().after.size()),
             "a finding names an element that it lacks");
    }
    return result;
  }

  std::shared_ptr<const std::string> file_;
  NodeId id_limit_ = 0;
  int step_count_ = 0;
};

}  // namespace

bool is_recording(const Path& path) {
  std::array<char, 8> head{};
  std::ifstream(path, std::ios::binary).read(head.data(), head.size());
  return r::RecordingBufferHasIdentifier(head.data());
}

Recording read_recording(const Path& path) {
  return concerning(to_string(path), [&] { return Reader(read_file(path)).run(); });
}

}  // namespace passlens
