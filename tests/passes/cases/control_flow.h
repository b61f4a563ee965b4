#pragma once

#include "tests/support/rule_cases.h"

namespace passlens::test {

inline const std::vector<RuleCase> control_flow_cases{
    {"FoldConstantCondition", "If(bool[]{1}, f32[2]){Neg(Abs(%0))}{Exp(%0)}", "-> Abs Neg"},
    {"FoldConstantCondition", "If(bool[]{0}, f32[2]){!Neg(%0)}{%0}", "-> "},
    {"FoldConstantCondition", "If(bool[]{0}, bool[], f32[2]){%1}{If(%0, %1){Neg(%0)}{Abs(%0)}}", "-> If Neg Abs"},
    {"FoldConstantCondition", "If(bool[]){1}{2}", "its condition is not a constant"},
    {"FoldConstantCondition", "If(bool[]{1}, f32[2]){!Neg(%0)}{%0}", "a node inside cannot be evaluated"},

    {"RemoveIdleLoop", "w = While(3, f32[2]){Less(%0, 3)}{Add(%0, 1); Neg(%1)}; w#1", "-> "},
    {"RemoveIdleLoop", "w = While(2, f32[2]){Less(%0, 3)}{Add(%0, 1); Neg(%1)}; w#1", "its body may run"},
    {"RemoveIdleLoop", "While(f32[]){Less(%0, 3)}{Add(%0, 1)}", "its body may run"},

    {"UnrollLoop", "w = While(0, f32[2]){Less(%0, 3)}{Add(%0, 1); Mul(%1, %0)}; w#1", "-> Mul Add Mul Add Mul"},
    {"UnrollLoop", "w = While(0, f32[2], f32[2]){Less(%0, 3)}{Add(%0, 1); %2; Neg(%1)}; w#1; w#2", "-> Neg Neg Neg"},
    {"UnrollLoop", "w = While(0, f32[2]){Less(%0, 9)}{Add(%0, 1); Neg(%1)}; w#1", "it runs too often"},
    {"UnrollLoop", "w = While(0, f32[]){Less(%0, 3)}{Add(%0, %1); %1}; w", "constants do not settle how often it runs"},
    {"UnrollLoop",
     "w = While(0, f32[2]){Less(%0, 8)}{Add(%0, 1); "
     "Pack(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)}; w#1",
     "its body is too large to repeat"},

    {"HoistLoopInvariant", "w = While(f32[], f32[]){Less(%0, 9)}{Add(%0, Exp(Abs(%1))); %1}; w",
     "-> Abs Exp While Less Add"},
    {"HoistLoopInvariant", "w = While(0, $i32[]{7}){Less(%0, Cast(%1, dtype=f32))}{Add(%0, 1); %1}; w",
     "-> Cast While Less Add"},
    {"HoistLoopInvariant", "w = While(i32[]{0}, $i32[]{2}){Less(%0, i32[]{9})}{Add(%0, Div(i32[]{8}, %1)); %1}; w",
     "-> Div While Less Add"},
    {"HoistLoopInvariant", "w = While(i32[], i32[]){Less(%0, i32[]{9})}{Add(%0, Div(i32[]{8}, %1)); %1}; w",
     "no node inside gives the same in every iteration and is safe to run early"},
    {"HoistLoopInvariant", "w = While(f32[], f32[]){Less(%0, 9)}{Add(%0, Exp(%1)); Neg(%1)}; w",
     "no node inside gives the same in every iteration and is safe to run early"},

    {"SinkConstantArguments", "If(bool[], Neg(1), 2, f32[2], 3){Mul(%2, %3)}{Sub(%2, %1)}", "-> Neg If Mul Sub"},
    {"SinkConstantArguments", "w = While(7, f32[], 3, 1){Less(%1, %0)}{%0; Add(%1, %3); %2; %3}; w#1; w#2",
     "-> While Less Add"},
    {"SinkConstantArguments", "w = While(f32[], 2, 3){Less(%0, 9)}{Add(%0, %1); %2; %2}; w; w#1", "-> While Less Add"},
    {"SinkConstantArguments", "While(f32[], 3){Less(%0, %1)}{Add(%0, 2); Add(%1, 1)}",
     "no argument is the same constant whenever it runs"},
    {"SinkConstantArguments", "While(3){Less(%0, 1)}{%0}", "no argument is the same constant whenever it runs"},

    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve(i32[]{-1}, i32[]{2}), {3,4})",
     "the list does not know the rank of its items"},
    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve({-1}, i32[]{2}), {3})",
     "-> TensorListReserve Shape Gather Reshape Reshape Concat Shape Sub Pack Pad"},
    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve({3}, i32[]{2}), i32[1])",
     "the shape of its items is not a constant"},
};

}  // namespace passlens::test
