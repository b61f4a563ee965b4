#pragma once

#include <schemas/graphdef.pb.h>

#include "core/formats/files.h"
#include "core/ir/attribute.h"

// From a file to messages, and between messages and passlens's values.
namespace passlens::graphdef {

inline constexpr std::string_view how_to_freeze =
    "passlens reads frozen graphs, whose weights are constants. In TensorFlow, pass the model's concrete function to "
    "tensorflow.python.framework.convert_to_constants.convert_variables_to_constants_v2, and save the result's "
    "graph.as_graph_def() with tf.io.write_graph";

/// Tells binary from text by content, and says what a file is if it is not a GraphDef. Returns the size of the file.
std::size_t parse_file(const Path& path, GraphDef& graph);

const Attr* find_attr(const NodeDef& node, std::string_view name);
Attr& add_attr(NodeDef& node, std::string_view name);

/// `unknown` for a type that passlens lacks.
DType to_dtype(DataType type);
DataType to_data_type(DType dtype);
std::optional<Ints> to_shape(const Shape& shape);
/// Takes the bytes out of `data` instead of copying them.
Tensor take_tensor(TensorData& data);
/// What has no counterpart becomes text, to be shown.
Attribute to_attribute(const Attr& attr);

}  // namespace passlens::graphdef
