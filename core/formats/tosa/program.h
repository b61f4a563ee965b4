#pragma once

#include <map>
#include <unordered_map>

#include "core/formats/flat_file.h"
#include "core/ir/attribute.h"

// What a file says, before it becomes a graph. Everything refers to everything else by name.
namespace passlens::tosa {

using Names = std::vector<std::string>;

/// A tensor or a shape.
struct Declaration {
  Type type;
  Tensor contents = {};
  bool is_int4 = false;
  bool is_variable = false;
  std::string variable_name = {};
  std::string problem = {};
};

struct Operator {
  std::string op;  ///< Without the dialect.
  Names inputs;
  Names outputs;
  Attributes attributes = {};
};

struct Block {
  std::size_t region = 0;
  Names inputs;
  Names outputs;
  std::vector<Operator> operators;
  std::unordered_map<std::string, Declaration> tensors;
};

struct Program {
  /// What an operator of `from` means by a graph: a region's first block, or in older files a block of its own region.
  const Block& block_named(const std::string& name, const Block& from) const;

  std::vector<Block> blocks;
  std::map<std::string, std::size_t> regions;                         ///< The first block of each.
  std::map<std::pair<std::size_t, std::string>, std::size_t> within;  ///< Each block, by region and name.
};

/// Verifies the bytes of a file, and gives what they say in the terms of version 1.0.
Program parse(FlatFile file);

/// Turns the operators of version 0.80 into those of 1.0.
void upgrade(Program& program);

}  // namespace passlens::tosa
