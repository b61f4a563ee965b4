#pragma once

/// The exit statuses of both programs.
namespace passlens::status {

inline constexpr int fine = 0;
inline constexpr int fault_found = 1;
inline constexpr int bad_input = 2;
inline constexpr int unchecked = 3;

}  // namespace passlens::status
