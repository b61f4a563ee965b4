#include "tests/support/manual.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

#include "core/formats/files.h"

namespace passlens::test {

QStringList all_matches(const QString& pattern, const QString& text) {
  QStringList found;
  for (const QRegularExpressionMatch& match :
       QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
    found << match.captured(1);
  return found;
}

bool ShownCommand::allows(const QString& actual_output) const {
  if (!output) return true;
  QString pattern;
  for (const QString& line : *output) {
    QStringList parts = line.simplified().split("…");
    for (QString& part : parts) part = QRegularExpression::escape(part);
    pattern += line.trimmed() == "…" ? "(.*\n)*" : parts.join(".*") + '\n';
  }
  QString actual;
  for (const QString& line : actual_output.split('\n')) actual += line.simplified() + '\n';
  return QRegularExpression(QRegularExpression::anchoredPattern(pattern + '\n')).match(actual).hasMatch();
}

std::vector<ShownCommand> CodeBlock::commands() const {
  const bool shows_output = language == "console";
  if (!shows_output && language != "sh" && !language.isEmpty()) return {};
  std::vector<ShownCommand> found;
  for (const QString& line : text.chopped(1).replace("\\\n", " ").split('\n')) {
    if (shows_output && !line.startsWith("$ ")) {
      if (std::optional<QStringList>& output = found.at(found.size() - 1).output) *output << line;
      continue;
    }
    const QStringList words = QProcess::splitCommand(line.mid(shows_output ? 2 : 0).section(" #", 0, 0));
    if (words.isEmpty()) continue;
    found.push_back({words});
    for (const QString& status : all_matches("#.*exit status (\\d)", line)) found.back().status = status.toInt();
    if (shows_output) found.back().output.emplace();
  }
  return found;
}

QString CodeBlock::file_name() const {
  return language == "lua" ? all_matches(R"(\A-- (\w+\.lua))", text).value(0) : QString();
}

ManualPage::ManualPage(QString path)
    : name(std::move(path)),
      text(QString::fromStdString(read_file(Path(PASSLENS_SOURCE_DIR) / name.toStdString())).remove('\r')) {
  bool is_code = false;
  for (const QString& line : text.split('\n')) {
    if (line.trimmed().startsWith("```")) {
      is_code = !is_code;
      if (is_code) blocks.push_back({line.trimmed().mid(3), {}});
    } else {
      (is_code ? blocks.back().text : prose) += line + '\n';
    }
  }
}

QStringList ManualPage::relative_links() const { return all_matches(R"(\]\(([^):]+)\))", prose); }

QStringList ManualPage::anchors() const {
  QStringList headings = all_matches("^#+ (.*)", prose.toLower());
  return headings.replaceInStrings(QRegularExpression("[^\\w -]"), "").replaceInStrings(" ", "-");
}

std::vector<ManualPage> manual_pages() {
  std::vector<ManualPage> pages{ManualPage("README.md")};
  for (const QString& page : QDir(PASSLENS_SOURCE_DIR "/docs").entryList({"*.md"})) pages.emplace_back("docs/" + page);
  return pages;
}

}  // namespace passlens::test
