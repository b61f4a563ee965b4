#pragma once

#include "core/eval/inputs.h"
#include "core/formats/files.h"
#include "core/formats/tflite/envelope.h"
#include "core/passes/compiler.h"
#include "core/passes/knobs.h"
#include "core/passes/pipeline_edits.h"
#include "core/triage/report.h"

namespace passlens {

using Texts = std::map<std::string, std::string, std::less<>>;

/// All that is needed to look at a compilation on another machine, without its scripts or plug-ins.
struct Recording {
  static constexpr std::uint32_t format_version = 2;

  std::string pipeline;
  Knobs knobs;
  std::shared_ptr<const History> history;
  Compilation compilation;
  Texts sources;     ///< By file.
  Texts legal_when;  ///< By "pass/rule".
  NamedTensors inputs;
  std::optional<triage::Report> report;
  std::optional<tflite::Envelope> envelope = {};  ///< If the model came as TFLite or Circle.
  PipelineEdits edits = {};
};

/// By its contents, whatever its name.
bool is_recording(const Path& path);
Recording read_recording(const Path& path);
void write_recording(const Path& path, const Recording& recording);

}  // namespace passlens
