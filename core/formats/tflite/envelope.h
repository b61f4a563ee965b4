#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace passlens::tflite {

enum class Format : std::uint8_t { tflite, circle };

/// The name of the format's pipeline, and its suffix without the dot.
inline std::string name_of(Format format) { return format == Format::circle ? "circle" : "tflite"; }

using TextPairs = std::vector<std::pair<std::string, std::string>>;

/// Each pair is what a caller says, and the name of the tensor that it means.
struct Signature {
  std::string key;
  TextPairs inputs = {};
  TextPairs outputs = {};

  bool operator==(const Signature&) const = default;
};

/// The extremes that calibration saw in a tensor.
struct Range {
  std::vector<float> min;
  std::vector<float> max;

  bool operator==(const Range&) const = default;
};

/// What a file holds besides its graph. No rule reads it, and an export puts it back.
struct Envelope {
  Format format = Format::tflite;
  std::string description = {};
  std::string graph_name = {};
  std::vector<Signature> signatures = {};
  TextPairs metadata = {};                   ///< Names and bytes.
  std::map<std::string, Range> ranges = {};  ///< By the tensor's name.
  std::string unkept = {};                   ///< The first thing that an export would lose, if there is one.

  bool operator==(const Envelope&) const = default;
};

}  // namespace passlens::tflite
