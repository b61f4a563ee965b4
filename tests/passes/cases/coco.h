#pragma once

#include "tests/support/rule_cases.h"

namespace passlens::test {

// Pieces of graphs. `a` is in bag 1, and what is written THEN goes to bag 2.
#define A "a = coco.Eval(coco.Softmax(coco.Load(f32[2,3])), bag=1, position=10); "
#define LATER_IN_BAG_1 "; coco.Copy(f32[2], bag=1, position=90)"
#define LATER_IN_BAG_2 "; coco.Copy(f32[2], bag=2, offset=20, position=90)"
#define THEN "bag=2, position=20"
#define ROW_OF_A "coco.Shuffle(a, " THEN ", shape={3}, starts={3}, lengths={3}, steps={0})"

inline std::string tall_tree() {
  std::string graph = "x = coco.Load(f32[2]); ";
  for (int i = 0; i < 32; ++i) graph += "x = coco.Tanh(x); ";
  return graph + "root = coco.Load(coco.Eval(x)); coco.Eval(coco.Relu(root), " THEN ")";
}

inline const std::vector<RuleCase> coco_cases{
    {"ConvertAdd", "Add(f32[2], 1)", "-> Load Load Add Eval"},
    {"ConvertConv2D", "Conv2D(f32[1,2,2,1], f32[1,1,1,1]{2})", "-> Load Conv2D Eval"},
    {"ConvertRelu", "root = Relu(f32[2]); coco.Eval(root)", "it is part of a tree already"},
    {"ConvertRelu", "x = f32[2]; root = Relu(x); x", "nothing reads it"},
    {"ConvertRelu", "If(Less(f32[], 0), f32[2]){root = Relu(%0); root}{%0}", "it is inside a region"},
    {"StoreOtherOp", "Erf(f32[2])", "-> Load Erf Eval"},
    {"StoreOtherOp", "s = Split(i32[]{0}, f32[3], count=3); s; s#2", "-> Load Split Eval Eval"},
    {"ConvertReshape", "Reshape(f32[2,3], {3,2})", "-> Copy View"},
    {"ConvertReshape", "Reshape(f32[?,3], {-1})", "a size is not known"},
    {"ConvertReshape", "Reshape(f32[0,3], {0})", "it has no elements"},
    {"ConvertTranspose", "Transpose(f32[2,3,4], {2,0,1})", "-> Copy View"},
    {"ConvertTranspose", "Transpose(i8[2,2]@(1,0), {1,0})", "it is quantised"},
    {"ConvertTranspose", "Transpose(f32[2,2], i32[2])", "the permutation is not a constant"},
    {"ConvertConcat", "Concat(f32[2,3,2], f32[2,1,2], axis=-2)", "-> Shuffle"},
    {"ConvertConcat", "Concat(coco.Copy(f32[2,3], layout={1,0}), f32[2,1], axis=1)",
     "an operand is not stored in row-major order"},
    {"ConvertSlice", "Slice(f32[2,4,3], {0,1,0}, {2,2,3})", "-> Shuffle"},
    {"ConvertSlice", "Slice(f32[2,4], {1,1}, {1,2})", "it does not cut along one axis"},
    {"ConvertSlice", "Slice(f32[4], i32[1], {2})", "where it begins is not a constant"},

    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Relu(root), " THEN ")", "-> Load Softmax Relu Eval"},
    {"MergeTree", "root = coco.Load(f32[2]); coco.Eval(root)", "it does not load the result of an Eval"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Relu(root), " THEN "); a", "the object has another use"},
    {"MergeTree", "root = coco.Load(coco.Eval(Split(i32[]{0}, f32[2], count=2))); coco.Eval(coco.Relu(root), " THEN ")",
     "the tree has another result or use"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Softmax(root), " THEN ")",
     "its reader does not take it element by element"},
    {"MergeTree", A "root = coco.Load(a); coco.Eval(coco.Add(root, f32[2,2,3]), " THEN ")",
     "its reader does not take it element by element"},
    {"MergeTree",
     A "root = coco.Load(coco.Eval(coco.Load(a), " THEN
       ")); coco.Eval(coco.Relu(root), bag=3, position=99)" LATER_IN_BAG_1,
     "a bag that the tree reads is written again"},
    {"MergeTree", tall_tree(), "the tree is large enough"},

    {"RemoveCopy", A "root = coco.Copy(a, " THEN ", offset=4); coco.View(root, bag=2, offset=5, shape={4})",
     "-> Load Softmax Eval View"},
    {"RemoveCopy", "coco.Copy(coco.Copy(f32[1,3]), " THEN ", layout={1,0})", "-> Copy"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ", layout={1,0})", "it converts the layout"},
    {"RemoveCopy", "coco.Copy(f32[2])", "its source is not in a bag"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ")" LATER_IN_BAG_1, "the bag of its source is written again"},
    {"RemoveCopy", A "coco.Copy(a, " THEN ")" LATER_IN_BAG_2, "its bag is shared"},
    {"CopyFromOrigin", "coco.Copy(coco.Copy(f32[2,3], layout={1,0}), " THEN ")", "-> Copy"},
    {"CopyFromOrigin", A "coco.Copy(a, " THEN ")", "its source is not a Copy"},
    {"CopyFromOrigin", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=99)" LATER_IN_BAG_1,
     "the bag of the origin is written again"},
    {"SliceInPlace", A ROW_OF_A, "-> Load Softmax Eval View"},
    {"SliceInPlace", A "coco.Shuffle(a, " THEN ", shape={2}, starts={0}, lengths={1}, steps={3})",
     "it takes more than one run"},
    {"ConcatenateInPlace",
     A "coco.Shuffle(coco.Copy(f32[2]), a, " THEN ", shape={8}, starts={0,0}, lengths={2,6}, steps={2,6})",
     "-> Copy Load Softmax Eval View"},
    {"ConcatenateInPlace", A "coco.Shuffle(a, a, " THEN ", shape={12}, starts={0,0}, lengths={3,3}, steps={3,3})",
     "its sources are interleaved"},
    {"ConcatenateInPlace", A "coco.Shuffle(a, a, " THEN ", shape={12}, starts={0,0}, lengths={6,6}, steps={6,6})",
     "a source is not a whole bag of its own"},
    {"ConcatenateInPlace", A ROW_OF_A, "a source is not a whole bag of its own"},

    {"DropUnseenSources", A "coco.View(a, coco.Copy(f32[2], bag=1, offset=6), bag=1, offset=6, shape={2})",
     "-> Copy View"},
    {"DropUnseenSources", "coco.View(coco.View(coco.Copy(f32[4]), shape={2,2}), shape={4,1})", "-> Copy View"},
    {"DropUnseenSources", "coco.View(coco.Copy(f32[4]), shape={2,2})", "it sees each of its sources"},
    {"DropUnreadSources", A "coco.Shuffle(a, f32[2], " THEN ", shape={2}, starts={0,0}, lengths={0,2}, steps={0,2})",
     "-> Shuffle"},
    {"DropUnreadSources", A ROW_OF_A, "it reads each of its sources"},
    {"TrimBag", "root = coco.Copy(f32[4], offset=3); coco.View(root, offset=4, shape={2})", "-> Copy View"},
    {"TrimBag", "coco.Copy(f32[4])", "its bag is used from the beginning"},

    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=30)", "-> Load Softmax Eval Copy Copy"},
    {"ShareBag", A "coco.Copy(a, " THEN ")", "every earlier bag is still in use"},
    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=3, position=30); a", "every earlier bag is still in use"},
    {"ShareBag", A "coco.Copy(coco.Copy(a, " THEN "), bag=1, position=30)", "it is not the first to write its bag"},
};

#undef A
#undef LATER_IN_BAG_1
#undef LATER_IN_BAG_2
#undef THEN
#undef ROW_OF_A

}  // namespace passlens::test
