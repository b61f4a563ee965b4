#include <schemas/recording_generated.h>

#include "core/formats/flat_file.h"
#include "core/ir/regions.h"
#include "core/ir/step_verifier.h"
#include "core/ir/verifier.h"
#include "core/recording/recording.h"

namespace passlens {
namespace {

namespace r = recorded;

void expect(bool is_sound, std::string_view what) { require(is_sound, "it is damaged: {}", what); }

ValueId value(const r::Value* item) { return {item->node(), item->result()}; }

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

class Reader {
 public:
  explicit Reader(const Path& path) : file_(path) {}

  Recording run() {
    flatbuffers::Verifier verifier = file_.verifier();
    require(r::VerifyRecordingBuffer(verifier),
            "it is a recording that is cut off or damaged, or comes from a newer passlens");
    const r::Recording& root = *r::GetRecording(file_.contents().data());
    require(root.version() <= Recording::format_version, "it has format version {}, and this passlens reads up to {}",
            root.version(), Recording::format_version);

    Recording recording{.pipeline = file_.text(root.pipeline()),
                        .history = history(root),
                        .sources = texts(*root.sources()),
                        .legal_when = texts(*root.legal_when())};
    for (const r::Knob* knob : *root.knobs()) recording.knobs[file_.text(knob->name())] = knob->is_on();
    const Ending::Kind kind = enumerator(root.ending(), Ending::Kind::rule_failed);
    if (kind != Ending::Kind::finished && kind != Ending::Kind::rule_failed) expect_step(root.ending_step());
    recording.compilation.ending = {kind, root.ending_step(), file_.text(root.ending_message())};
    for (const r::Tally* item : *root.tallies()) {
      Tally& tally =
          recording.compilation.tallies.emplace_back(Tally{name(item->pass()), name(item->rule()), item->applied()});
      for (const r::Reason* reason : *item->declined()) tally.declined[name(reason->reason())] = reason->count();
    }
    for (const r::Input* input : *root.inputs()) recording.inputs[file_.text(input->name())] = tensor(input->tensor());
    if (root.report() != nullptr) recording.report = report(*root.report());
    if (root.envelope() != nullptr) recording.envelope = envelope(*root.envelope());
    if (root.moves() != nullptr && root.strategies() != nullptr) {
      for (const auto* move : *root.moves()) recording.edits.moves.push_back(Move::parse(file_.text(move)));
      for (const auto* strategy : *root.strategies()) recording.edits.set_strategy(file_.text(strategy));
    }
    return recording;
  }

 private:
  void expect_step(int number) const { expect(number >= 1 && number <= step_count_, "it names a step that it lacks"); }

  std::string_view name(const flatbuffers::String* text) { return intern(file_.text(text)); }

  Type type(const r::Type& item) {
    Type result{.dtype = dtype(item.dtype())};
    if (item.shape() != nullptr) result.shape = file_.numbers(item.shape());
    if (const r::Quantization* q = item.quantization()) {
      result.quantization = std::make_shared<const Quantization>(
          Quantization{file_.numbers<float>(q->scales()), file_.numbers(q->zero_points()), q->axis()});
    }
    return result;
  }

  Texts texts(const flatbuffers::Vector<flatbuffers::Offset<r::Text>>& items) {
    Texts result;
    for (const r::Text* item : items) result.emplace(file_.text(item->key()), file_.text(item->text()));
    return result;
  }

  tflite::Envelope envelope(const r::Envelope& item) {
    const auto pairs = [&](const flatbuffers::Vector<flatbuffers::Offset<r::Text>>* items) {
      tflite::TextPairs result;
      for (const r::Text* pair : *items) result.emplace_back(file_.text(pair->key()), file_.text(pair->text()));
      return result;
    };
    tflite::Envelope result{.format = item.is_circle() ? tflite::Format::circle : tflite::Format::tflite,
                            .description = file_.text(item.description()),
                            .graph_name = file_.text(item.graph_name()),
                            .metadata = pairs(item.metadata()),
                            .unkept = file_.text(item.unkept())};
    for (const r::Signature* signature : *item.signatures())
      result.signatures.push_back(
          {file_.text(signature->key()), pairs(signature->inputs()), pairs(signature->outputs())});
    for (const r::Range* range : *item.ranges())
      result.ranges[file_.text(range->tensor())] = {file_.numbers<float>(range->min()),
                                                    file_.numbers<float>(range->max())};
    return result;
  }

  Tensor tensor(const r::Tensor* item) {
    if (item == nullptr) return {};
    return file_.tensor(dtype(item->dtype()), file_.numbers(item->dims()), bytes_of(item->data()));
  }

  Attribute attribute(const r::Attribute& item) {
    if (const auto flag = item.flag()) return *flag;
    if (const auto integer = item.integer()) return *integer;
    if (const auto real = item.real()) return *real;
    if (item.text() != nullptr) return file_.text(item.text());
    if (item.ints() != nullptr) return file_.numbers(item.ints());
    if (item.dtype() != nullptr) return dtype(item.dtype());
    expect(item.tensor() != nullptr, "an attribute has no value");
    return tensor(item.tensor());
  }

  NodeVersion node(NodeId id, const r::Node& item) {
    NodeData data{.id = id,
                  .op = find_op(item.op()->string_view()),
                  .name = file_.text(item.name()),
                  .region = {item.region()->node(), item.region()->result()},
                  .origins = file_.numbers<NodeId>(item.origins()),
                  .problem = file_.text(item.problem())};
    // Control flow was once unknown, and the recordings of that time have no regions for it.
    if (data.op == nullptr || (data.op->region_count > 0 && data.problem == "this op is not implemented")) {
      data.op = &opaque_op(item.op()->string_view());
      if (data.problem.empty()) data.problem = "this op is not implemented";
    }
    for (const r::Value* operand : *item.operands()) data.operands.push_back(value(operand));
    expect(item.attributes()->size() <= limits().attributes, "a node has too many attributes");
    for (const r::Attribute* entry : *item.attributes())
      data.attributes.set(file_.text(entry->name()), attribute(*entry));
    data.attributes = data.op->with_defaults(std::move(data.attributes));
    for (const r::Type* result : *item.results()) data.results.push_back(type(*result));
    file_.allowance().admit(data);
    const auto is_in_range = [&](NodeId other) { return other < id_limit_; };
    expect(std::ranges::all_of(data.operands, [&](ValueId operand) { return !operand || is_in_range(operand.node); }) &&
               std::ranges::all_of(data.origins, is_in_range),
           "a node refers to one that does not exist");
    expect(!data.is(Category::input) || data.results.size() == 1, "an input has no type");
    expect(!data.is(Category::output) || !data.operands.empty(), "an output reads nothing");
    return std::make_shared<const NodeData>(std::move(data));
  }

  NodeVersion after(const r::Change& item, const NodeVersion& before) {
    if (item.after() != nullptr) return node(item.id(), *item.after());
    expect(before != nullptr, "a step changes a node that does not exist");
    if (item.rewired() == nullptr) return nullptr;
    NodeData data = *before;
    for (const r::Rewiring* rewiring : *item.rewired()) {
      const ValueId to = value(&rewiring->to());
      expect(rewiring->slot() < data.operands.size() && (!to || to.node < id_limit_),
             "a node refers to one that does not exist");
      data.operands[rewiring->slot()] = to;
    }
    // Attributes and most operands are shared with the version before.
    file_.allowance().admit({.name = data.name, .results = data.results, .problem = data.problem});
    file_.allowance().spend((data.origins.size() * sizeof(NodeId)) + (data.operands.size() / 4));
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

  /// Only a step that failed may leave a graph without this, and whatever shows such a step is wary of it.
  static void expect_wired(const Snapshot& graph, NodeId id) {
    for (const Use use : graph.uses(id))
      expect(graph.contains(graph.operand(use)), "a node reads a value that is gone");
    if (!graph.contains(id)) return;
    const NodeData& node = graph[id];
    for (const ValueId operand : node.operands) {
      expect(
          operand ? graph.contains(operand) && graph[operand.node].region == node.region : !node.is(Category::output),
          "a node reads a value that is not in its graph");
    }
  }

  Step step(const r::Step& item, Snapshot& graph) {
    Step result{.phase = name(item.phase()),
                .pass = name(item.pass()),
                .rule = name(item.rule()),
                .root = item.root(),
                .read = file_.numbers<NodeId>(item.read()),
                .loss = item.loss(),
                .failure = file_.text(item.failure())};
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
      expect(id < id_limit_ && (result.changes.empty() || id > result.changes.back().id),
             "a step changes a node that does not exist");
      result.changes.push_back({id, graph.version(id), after(*change, graph.version(id))});
      graph.put(id, result.changes.back().after);
    }
    for (const Change& change : result.changes) expect_place(graph, change.id);
    return result;
  }

  std::shared_ptr<const History> history(const r::Recording& root) {
    Snapshot graph;
    id_limit_ = root.initial()->size();
    verify_node_count(id_limit_);
    for (NodeId id = 0; id < id_limit_; ++id) graph.put(id, node(id, *root.initial()->Get(id)));
    verify_acyclic(graph);
    for (NodeId id = 0; id < id_limit_; ++id) {
      expect_place(graph, id);
      expect_wired(graph, id);
    }
    const auto result = std::make_shared<History>(graph);
    CycleGuard guard(graph);
    for (const r::Step* item : *root.steps()) {
      Step next = step(*item, graph);
      expect(next.failure.empty() || std::cmp_equal(result->size() + 1, root.steps()->size()),
             "it goes on after a step that failed");
      if (next.failure.empty()) {
        for (const Change& change : next.changes) expect_wired(graph, change.id);
        concerning("it is damaged", [&] { guard.verify(graph, next); });
      }
      result->append(std::move(next));
    }
    step_count_ = result->size();
    return result;
  }

  triage::Report report(const r::Report& item) {
    triage::Report result{.why_unchecked = file_.text(item.why_unchecked())};
    for (const r::StepVerdict* verdict : *item.steps()) {
      result.steps.push_back({enumerator(verdict->verdict(), triage::Verdict::unchecked), name(verdict->why())});
    }
    for (const r::Finding* f : *item.findings()) {
      expect_step(f->step());
      result.findings.push_back({enumerator(f->kind(), triage::Finding::Kind::budget_spent),
                                 f->step(),
                                 file_.text(f->message()),
                                 {value(f->value_before()), value(f->value_after())},
                                 file_.text(f->value_name()),
                                 file_.text(f->input_set()),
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

  FlatFile file_;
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
  return concerning(to_string(path), [&] {
    std::error_code error;
    require(file_size(path, error) < 2 * gibibyte || error, "it is over the limit of 2 GiB for a recording");
    return Reader(path).run();
  });
}

}  // namespace passlens
