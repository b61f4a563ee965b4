#pragma once

#include <QJsonObject>

#include "core/formats/files.h"

namespace passlens::test {

/// A finished run of passlens-cli. The arguments have single spaces between them.
struct Command {
  Command(const Path& folder, std::string_view arguments);

  /// Empty unless all of standard output is one object.
  QJsonObject json() const;
  QJsonObject first_bad() const { return json()["first_bad"].toObject(); }

  int status = -1;
  std::string out;
  std::string errors;
};

/// The text of a file in resources/examples.
std::string example(std::string_view name);

}  // namespace passlens::test
