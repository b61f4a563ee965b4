#include "core/ir/operand_list.h"

#include "core/ir/error.h"

namespace passlens {

OperandList::OperandList(std::initializer_list<ValueId> values) {
  for (const ValueId value : values) push_back(value);
}

OperandList::OperandList(const std::vector<ValueId>& values) {
  for (const ValueId value : values) push_back(value);
}

void OperandList::resize(std::size_t size) {
  while (size_ < size) push_back({});
  size_ = size;
  blocks_.resize(size > few ? (size - few + block_size - 1) / block_size : 0);
}

void OperandList::push_back(ValueId value) {
  if (size_ == few + (blocks_.size() * block_size)) blocks_.push_back(std::make_shared<Block>());
  (*this)[size_++] = value;
}

const ValueId& OperandList::at(std::size_t slot) const {
  require(slot < size_, "it has no operand {}", slot);
  return (*this)[slot];
}

ValueId& OperandList::unshared(std::size_t slot) {
  std::shared_ptr<Block>& block = blocks_[(slot - few) / block_size];
  if (block.use_count() > 1) block = std::make_shared<Block>(*block);
  return (*block)[(slot - few) % block_size];
}

std::size_t OperandList::next_difference(const OperandList& other, std::size_t slot) const {
  const auto is_in_shared_block = [&] {
    const std::size_t block = (slot - few) / block_size;
    return slot >= few && size_ == other.size_ && blocks_[block] == other.blocks_[block];
  };
  const std::size_t end = std::max(size_, other.size_);
  while (slot < end && or_absent(slot) == other.or_absent(slot))
    slot += is_in_shared_block() ? block_size - ((slot - few) % block_size) : 1;
  return std::min(slot, end);
}

}  // namespace passlens
