#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <vector>

#include "core/ir/ids.h"

namespace passlens {

/// The values that a node reads, used like a vector.
///
/// Each step that rewires a node keeps a version of it, and a concatenation may have thousands of operands. So all
/// but the first few lie in blocks that copies share, and a copy costs only the blocks that it changes.
class OperandList {
 public:
  template <class List>
  class Iterator;

  OperandList() = default;
  OperandList(std::initializer_list<ValueId> values);
  OperandList(const std::vector<ValueId>& values);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// New slots are absent.
  void resize(std::size_t size);
  void push_back(ValueId value);

  const ValueId& operator[](std::size_t slot) const {
    return slot < few ? first_[slot] : (*blocks_[(slot - few) / block_size])[(slot - few) % block_size];
  }
  ValueId& operator[](std::size_t slot) { return slot < few ? first_[slot] : unshared(slot); }
  const ValueId& at(std::size_t slot) const;
  const ValueId& front() const { return (*this)[0]; }
  const ValueId& back() const { return (*this)[size_ - 1]; }

  Iterator<const OperandList> begin() const;
  Iterator<const OperandList> end() const;
  Iterator<OperandList> begin();
  Iterator<OperandList> end();

  bool operator==(const OperandList& other) const { return size_ == other.size_ && next_difference(other, 0) == size_; }

  /// Calls `visit(slot, from, to)` where the lists differ. Past its end, a list has absent values.
  template <class Visit>
  friend void for_each_difference(const OperandList& was, const OperandList& is, const Visit& visit) {
    const std::size_t end = std::max(was.size_, is.size_);
    for (std::size_t slot = 0; (slot = was.next_difference(is, slot)) < end; ++slot)
      visit(static_cast<std::uint32_t>(slot), was.or_absent(slot), is.or_absent(slot));
  }

 private:
  static constexpr std::size_t few = 3;
  static constexpr std::size_t block_size = 64;
  using Block = std::array<ValueId, block_size>;

  ValueId or_absent(std::size_t slot) const { return slot < size_ ? (*this)[slot] : ValueId(); }
  /// The end of the longer list, if there is none.
  std::size_t next_difference(const OperandList& other, std::size_t slot) const;
  ValueId& unshared(std::size_t slot);

  std::size_t size_ = 0;
  std::array<ValueId, few> first_{};
  std::vector<std::shared_ptr<Block>> blocks_;
};

template <class List>
class OperandList::Iterator {
 public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = ValueId;
  using difference_type = std::ptrdiff_t;
  using reference = decltype(std::declval<List&>()[0]);
  using pointer = std::remove_reference_t<reference>*;

  Iterator() = default;
  Iterator(List& list, std::size_t slot) : list_(&list), slot_(slot) {}

  reference operator*() const { return (*list_)[slot_]; }
  pointer operator->() const { return &**this; }
  Iterator& operator++() { return *this = {*list_, slot_ + 1}; }
  Iterator& operator--() { return *this = {*list_, slot_ - 1}; }
  Iterator operator++(int) { return {*list_, slot_++}; }
  Iterator operator--(int) { return {*list_, slot_--}; }
  difference_type operator-(const Iterator& other) const { return static_cast<difference_type>(slot_ - other.slot_); }
  bool operator==(const Iterator& other) const { return slot_ == other.slot_; }

 private:
  List* list_ = nullptr;
  std::size_t slot_ = 0;
};

inline OperandList::Iterator<const OperandList> OperandList::begin() const { return {*this, 0}; }
inline OperandList::Iterator<const OperandList> OperandList::end() const { return {*this, size_}; }
inline OperandList::Iterator<OperandList> OperandList::begin() { return {*this, 0}; }
inline OperandList::Iterator<OperandList> OperandList::end() { return {*this, size_}; }

}  // namespace passlens
