#include "tests/support/command_line.h"

#include <QJsonDocument>
#include <QProcess>

namespace passlens::test {

Command::Command(const Path& folder, std::string_view arguments) {
  QProcess process;
  process.setWorkingDirectory(QString::fromStdString(to_string(folder)));
  process.start(PASSLENS_BIN_DIR "/passlens-cli", QString::fromStdString(std::string(arguments)).split(' '));
  if (process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit) status = process.exitCode();
  out = process.readAllStandardOutput().toStdString();
  errors = process.readAllStandardError().toStdString();
}

QJsonObject Command::json() const { return QJsonDocument::fromJson(QByteArray::fromStdString(out)).object(); }

std::string example(std::string_view name) {
  return read_file(path_from(PASSLENS_SOURCE_DIR) / "resources" / "examples" / name);
}

}  // namespace passlens::test
