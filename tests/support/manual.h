#pragma once

#include <QStringList>
#include <optional>
#include <vector>

// The pages of the manual, taken apart.
namespace passlens::test {

/// The first group of each match. `^` and `$` are those of a line.
QStringList all_matches(const QString& pattern, const QString& text);

struct ShownCommand {
  /// In what is shown, `…` stands for the rest of a number or any other text, and by itself for any lines.
  bool allows(const QString& actual_output) const;

  QStringList words;
  std::optional<int> status = {};          ///< From a comment that says "exit status N".
  std::optional<QStringList> output = {};  ///< If the block shows output.
};

struct CodeBlock {
  /// In a `console` block, the lines after a `$`. In one of `sh` or of no language, every line.
  std::vector<ShownCommand> commands() const;
  /// Of a Lua block that starts with `-- NAME.lua`.
  QString file_name() const;

  QString language;
  QString text;
};

struct ManualPage {
  /// By its path in the repository.
  explicit ManualPage(QString path);

  QStringList relative_links() const;
  QStringList anchors() const;

  QString name;
  QString text;
  QString prose;  ///< The text outside the blocks.
  std::vector<CodeBlock> blocks;
};

/// The README, and all in docs.
std::vector<ManualPage> manual_pages();

}  // namespace passlens::test
