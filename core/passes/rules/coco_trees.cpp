// An object that is written only to be loaded once need not be stored at all.

#include "core/passes/rules/coco_bags.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

constexpr std::size_t largest_tree = 32;

//     a = Eval(Conv2D(Load(x)))
//     b = Eval(Relu(Load(a)))        →        b = Eval(Relu(Conv2D(Load(x))))
Outcome merge_tree(Node load) {
  const Node eval = load.input(0).producer();
  if (!eval.is(coco::eval)) return decline("it does not load the result of an Eval", eval);
  const Node tree = eval.input(0).producer();
  if (!has_one_use(eval) || !has_one_use(load)) return decline("the object has another use", eval);
  if (!has_one_use(tree)) return decline("the tree has another result or use", tree);

  // Any other reader looks at an element several times, and so would need the object after all.
  const Node reader = load.output().users().front();
  if (!reader.op().is_elementwise || reader.type().shape != load.type().shape)
    return decline("its reader does not take it element by element", reader);

  // The tree will be computed later than it is now, and what it reads must last until then.
  std::vector<Node> nodes{tree};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const Node node = nodes[next];
    if (nodes.size() > largest_tree) return decline("the tree is large enough", eval);
    if (coco::is_object(node.data())) {
      if (is_rewritten_from(eval, node)) return decline("a bag that the tree reads is written again", node);
      continue;
    }
    for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
      if (node.input(slot) && !node.input(slot).is_constant()) nodes.push_back(node.input(slot).producer());
    }
  }
  replace(load).with(tree);
  replace(eval).with(tree);  // So that the object's name keeps standing for these numbers.
  return applied();
}

}  // namespace

Pass merge_trees() {
  return {"MergeTreePass",
          {{"MergeTree", coco::load, merge_tree,
            "Nothing else reads the object, and nothing overwrites what its tree reads."}}};
}

}  // namespace passlens::passes
