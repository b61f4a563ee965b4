#pragma once

#include <string>
#include <vector>

// The contents of small sound files, made from the other tests' cases and from the lessons.
namespace passlens::fuzz {

using Seeds = std::vector<std::string>;

Seeds binary_graphdefs();
Seeds text_graphdefs();
Seeds tflite_files();
Seeds tosa_files();
Seeds numpy_files();
Seeds recordings();
/// A `lesson.md`, a zero byte, and an `exercise.txt`.
Seeds lessons();

}  // namespace passlens::fuzz
